#include "lib/opencl/source/inspect/declarations.hpp"

#include "lib/base/support/error.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <set>

namespace cldbg {
namespace {

// libclang has no kind for a block's declaration.
bool is_function(CXCursor cursor) {
  static const std::set<CXCursorKind> kinds = {CXCursor_FunctionDecl,  CXCursor_FunctionTemplate,
                                               CXCursor_CXXMethod,     CXCursor_Constructor,
                                               CXCursor_Destructor,    CXCursor_ConversionFunction,
                                               CXCursor_UnexposedDecl, CXCursor_LambdaExpr};
  return kinds.contains(cursor.kind);
}

bool is_at_file_scope(CXCursor declaration) {
  return clang_getCursorSemanticParent(declaration).kind == CXCursor_TranslationUnit &&
         is_users(declaration);
}

SourceVariable read_variable(CXCursor cursor) {
  return {.name = name_of(cursor),
          .spelling = spelling_of(clang_getCursorType(cursor)),
          .line = place_of(cursor).line};
}

SourceFunction read_function(const TranslationUnit& unit, CXCursor cursor) {
  const Span span = span_of(cursor);
  const Place start = unit.place_at(span.begin);
  SourceFunction function = {.name = name_of(cursor),
                             .file = start.file,
                             .first_line = start.line,
                             .last_line = unit.place_at(span.end - 1).line,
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
  if (function.kind != CXCursor_FunctionDecl)
    return false;
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  const std::string head = " " + take(clang_getCursorPrettyPrinted(function, policy)) + " ";
  clang_PrintingPolicy_dispose(policy);
  return head.find(" __kernel ") != std::string::npos || head.find(" kernel ") != std::string::npos;
}

bool is_writable_global(CXCursor cursor) {
  if (cursor.kind != CXCursor_VarDecl)
    return false;
  const CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
  return space_of(type) == AddressSpace::global && !clang_isConstQualifiedType(type);
}

void for_each_declaration(const TranslationUnit& unit, const std::function<void(CXCursor)>& visit) {
  const auto visit_declaration = [&visit](CXCursor cursor) {
    if (clang_isDeclaration(cursor.kind))
      visit(cursor);
  };
  for (const CXCursor outer : children_of(unit.root()))
    if (is_users(outer)) {
      visit_declaration(outer);
      for_each_descendant(outer, visit_declaration);
    }
}

std::vector<FunctionBody> function_bodies(const TranslationUnit& unit) {
  std::vector<FunctionBody> found;
  std::set<unsigned> seen; // A typedef shows the struct that it defines a second time.
  const auto note = [&](CXCursor cursor) {
    if (!is_function(cursor))
      return;
    const std::vector<CXCursor> parts = children_of(cursor);
    if (parts.empty() || parts.back().kind != CXCursor_CompoundStmt)
      return;
    const Span braces = span_of(parts.back()); // What "= default" makes has none.
    if (unit.text(braces).starts_with('{') && seen.insert(braces.begin).second)
      found.push_back({cursor, parts.back()});
  };
  for (const CXCursor outer : children_of(unit.root()))
    if (is_users(outer)) {
      note(outer);
      for_each_descendant(outer, note);
    }
  return found;
}

CXCursor kernel_named(const TranslationUnit& unit, const std::string& name) {
  for (const auto& [function, body] : function_bodies(unit))
    if (name_of(function) == name && is_kernel(function))
      return function;
  throw Error("libclang finds no kernel '" + name + "' in the source");
}

SourceInfo read_declarations(const TranslationUnit& unit) {
  SourceInfo info{.errors = unit.errors()};
  for (const FunctionBody& it : function_bodies(unit))
    if (it.function.kind == CXCursor_FunctionDecl)
      info.functions.push_back(read_function(unit, it.function));
  for_each_declaration(unit, [&info](CXCursor it) {
    if (it.kind == CXCursor_VarDecl && is_at_file_scope(it) && clang_isCursorDefinition(it))
      info.globals.push_back(read_variable(it));
    info.has_writable_globals |= is_writable_global(it);
    const CXType type = clang_getCanonicalType(clang_getCursorType(it));
    if (it.kind == CXCursor_VarDecl && space_of(type) == AddressSpace::private_memory)
      info.variable_bytes += std::max(clang_Type_getSizeOf(type), 0LL); // Negative if it has none.
  });
  return info;
}

} // namespace cldbg
