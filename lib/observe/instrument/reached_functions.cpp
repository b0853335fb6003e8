#include "lib/observe/instrument/reached_functions.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/observe/instrument/understood.hpp"
#include "lib/opencl/source/inspect/declarations.hpp"

#include <algorithm>

namespace cldbg::instrument {
namespace {

// Inlining such a function makes LLVM add llvm.experimental.noalias.scope.decl. It stays once the
// log has had the pointer, and Oclgrind cannot run it.
bool has_unaliased_pointer(CXCursor function) {
  const auto is_restricted = [](CXCursor part) {
    return part.kind == CXCursor_ParmDecl &&
           clang_isRestrictQualifiedType(clang_getCanonicalType(clang_getCursorType(part)));
  };
  return clang_getCanonicalType(clang_getCursorResultType(function)).kind == CXType_Record ||
         std::ranges::any_of(children_of(function), is_restricted);
}

} // namespace

ReachedFunctions::ReachedFunctions(const TranslationUnit& unit, const std::string& kernel)
    : unit_(unit), kernel_(kernel_named(unit, kernel)) {
  add(kernel_);
}

void ReachedFunctions::add(CXCursor function) {
  std::vector<CXCursor> waiting = {function};
  while (!waiting.empty()) {
    const CXCursor next = waiting.back();
    waiting.pop_back();
    if (!functions_.insert(next).second)
      continue;
    require_understood(unit_, next, "record");
    for_each_descendant(next, [&](CXCursor cursor) {
      if (cursor.kind == CXCursor_FunctionDecl)
        inner_prototypes_.push_back(cursor);
      if (const auto callee = own_callee(cursor)) {
        waiting.push_back(*callee);
        unevaluated_calls_[span_of(cursor).end] = clang_Cursor_getNumArguments(cursor) > 0;
      }
    });
  }
}

void ReachedFunctions::add_log_parameters(Rewriter& rewriter) const {
  for (const CXCursor declaration : children_of(unit_.root()))
    if (declaration.kind == CXCursor_FunctionDecl && is_users(declaration))
      extend_parameters(declaration, rewriter);
  for (const CXCursor prototype : inner_prototypes_)
    extend_parameters(prototype, rewriter);
  for (const CXCursor function : functions_)
    if (!is_kernel(function) && has_unaliased_pointer(function))
      rewriter.insert(span_of(function).begin, "__attribute__((noinline)) ");
}

void ReachedFunctions::extend_parameters(CXCursor declaration, Rewriter& rewriter) const {
  const CXCursor definition = clang_getCursorDefinition(declaration);
  if (!functions_.contains(definition) ||
      clang_Cursor_getNumArguments(declaration) != clang_Cursor_getNumArguments(definition))
    return;
  const auto tokens = unit_.tokens({name_offset(declaration), span_of(declaration).end});
  const auto open = std::ranges::find(tokens, "(", &Token::text);
  int depth = 0;
  const auto close = std::find_if(open, tokens.end(), [&](const Token& token) {
    depth += (token.text == "(") - (token.text == ")");
    return depth == 0;
  });
  if (const Place place = place_of(declaration); close == tokens.end())
    throw error_at(place.file, place.line, "cannot find this function's parameters");
  std::string added = "__cldbg_log_t __cldbg_log, uint __cldbg_call";
  if (clang_equalCursors(definition, kernel_))
    added = "__global ulong* __cldbg_log_buffer";
  else if (is_kernel(definition)) // It cannot take the private pointer of unlogged.cl.
    added = "ulong __cldbg_log_address, uint __cldbg_call";
  if (clang_Cursor_getNumArguments(definition) > 0)
    rewriter.insert(close->offset, ", " + added);
  else
    rewriter.replace({open->end(), close->offset}, added);
}

void ReachedFunctions::complete_unevaluated_calls(Rewriter& rewriter) const {
  for (const auto& [end, has_arguments] : unevaluated_calls_)
    rewriter.insert(end - 1, has_arguments ? ", 0, 0" : "0, 0");
}

} // namespace cldbg::instrument
