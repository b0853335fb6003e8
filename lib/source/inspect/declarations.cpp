#include "lib/source/inspect/declarations.hpp"

#include "lib/source/inspect/types.hpp"

#include <set>

namespace cldbg {
namespace {

bool is_at_file_scope(CXCursor declaration) {
  return clang_getCursorSemanticParent(declaration).kind == CXCursor_TranslationUnit &&
         is_users(declaration);
}

bool is_writable_global(CXCursor cursor) {
  if (cursor.kind != CXCursor_VarDecl)
    return false;
  const CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
  return space_of(type) == AddressSpace::global && !clang_isConstQualifiedType(type);
}

SourceVariable read_variable(CXCursor cursor) {
  return {.name = name_of(cursor),
          .spelling = spelling_of(clang_getCursorType(cursor)),
          .line = place_of(clang_getCursorLocation(cursor)).line};
}

SourceFunction read_function(CXCursor cursor) {
  const CXSourceRange extent = clang_getCursorExtent(cursor);
  const Place start = place_of(clang_getRangeStart(extent));
  SourceFunction function = {.name = name_of(cursor),
                             .file = fs::weakly_canonical(fs::absolute(start.file)).string(),
                             .first_line = start.line,
                             .last_line = place_of(clang_getRangeEnd(extent)).line,
                             .is_kernel = is_kernel(cursor)};
  for (int at = 0; at < clang_Cursor_getNumArguments(cursor); ++at) {
    const CXCursor argument = clang_Cursor_getArgument(cursor, at);
    SourceParameter parameter{read_variable(argument)};
    read_parameter_type(argument, parameter);
    function.parameters.push_back(std::move(parameter));
  }
  std::set<std::string> references;
  for_each_descendant(cursor, [&](CXCursor inner) {
    if (inner.kind == CXCursor_VarDecl)
      function.locals.push_back(read_variable(inner));
    else if (inner.kind == CXCursor_DeclRefExpr &&
             is_at_file_scope(clang_getCursorReferenced(inner)))
      references.insert(name_of(inner));
  });
  function.references.assign(references.begin(), references.end());
  return function;
}

} // namespace

// libclang does not expose the attribute, but it prints it, however the source spelt it.
bool is_kernel(CXCursor function) {
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  const std::string head = " " + take(clang_getCursorPrettyPrinted(function, policy)) + " ";
  clang_PrintingPolicy_dispose(policy);
  return head.find(" __kernel ") != std::string::npos || head.find(" kernel ") != std::string::npos;
}

SourceInfo read_declarations(const TranslationUnit& unit) {
  std::vector<CXCursor> declarations = children_of(unit.root());
  std::erase_if(declarations, [](CXCursor cursor) {
    return !clang_isCursorDefinition(cursor) || !is_users(cursor);
  });

  SourceInfo info{.errors = unit.errors()};
  for (const CXCursor& declaration : declarations) {
    if (declaration.kind == CXCursor_FunctionDecl)
      info.functions.push_back(read_function(declaration));
    else if (declaration.kind == CXCursor_VarDecl)
      info.globals.push_back(read_variable(declaration));
    info.has_writable_globals |= is_writable_global(declaration);
    for_each_descendant(declaration, [&info](CXCursor inner) {
      info.has_writable_globals |= is_writable_global(inner);
    });
  }
  return info;
}

} // namespace cldbg
