#include "lib/observe/instrument/barriers.hpp"

#include "lib/opencl/source/inspect/declarations.hpp"

#include <algorithm>

namespace cldbg::instrument {
namespace {

bool is_barrier(std::string_view name) {
  return name == "barrier" || name == "wait_group_events" ||
         name.starts_with("async_work_group_") || name.starts_with("work_group_") ||
         name.starts_with("sub_group_") || name.starts_with("intel_sub_group_");
}

bool asks_about_work_item(std::string_view name) {
  return is_barrier(name) || (name.starts_with("get_") && !name.starts_with("get_image_"));
}

std::set<std::string> calls_in(CXCursor code) {
  std::set<std::string> names;
  const auto note = [&names](CXCursor cursor) {
    if (cursor.kind == CXCursor_CallExpr || cursor.kind == CXCursor_OverloadedDeclRef)
      names.insert(name_of(cursor));
  };
  note(code);
  for_each_descendant(code, note);
  names.erase("");
  return names;
}

// A block is called by the name of the variable that holds it, and all blocks have none here.
std::string name_in_calls(CXCursor function) {
  return function.kind == CXCursor_LambdaExpr ? "operator()" : name_of(function);
}

bool holds_block(CXCursor variable) {
  return clang_getCanonicalType(clang_getCursorType(variable)).kind == CXType_BlockPointer;
}

} // namespace

Barriers::Barriers(const TranslationUnit& unit) {
  for (const auto& [function, body] : function_bodies(unit))
    callees_[name_in_calls(function)].merge(calls_in(function));
  for_each_declaration(unit, [this](CXCursor it) {
    if (it.kind == CXCursor_FunctionDecl && !clang_isCursorDefinition(it))
      declared_.insert(name_of(it));
    else if (it.kind == CXCursor_VarDecl && holds_block(it))
      callees_[name_of(it)].merge(calls_in(it));
  });
  for (const auto& [function, callees] : callees_)
    if (std::set<std::string> seen; reaches(function, is_barrier, seen))
      synchronizing_.insert(function);
  std::set<std::string> reached;
  const auto nothing = [](std::string_view) { return false; };
  for (const std::string& function : synchronizing_)
    reaches(function, nothing, reached);
  for (const std::string& name : reached)
    if (std::set<std::string> seen; reaches(name, asks_about_work_item, seen))
      switching_.insert(name);
}

// Adds every function that FUNCTION can reach to SEEN.
bool Barriers::reaches(const std::string& function, bool (*is_wanted)(std::string_view),
                       std::set<std::string>& seen) const {
  if (!seen.insert(function).second)
    return false;
  const auto defined = callees_.find(function);
  // One that is linked in later may do anything.
  if (defined == callees_.end())
    return is_wanted(function) || declared_.contains(function);
  bool found = false;
  for (const std::string& callee : defined->second)
    found |= reaches(callee, is_wanted, seen);
  return found;
}

bool Barriers::synchronizes(const std::string& function) const {
  if (callees_.contains(function))
    return synchronizing_.contains(function);
  return is_barrier(function) || declared_.contains(function);
}

bool Barriers::within(CXCursor statement) const {
  return std::ranges::any_of(calls_in(statement),
                             [this](const std::string& name) { return synchronizes(name); });
}

bool Barriers::may_switch_in(CXCursor function) const {
  return switching_.contains(name_in_calls(function));
}

bool Barriers::calls_own_function(CXCursor statement) const {
  return std::ranges::any_of(calls_in(statement),
                             [this](const std::string& name) { return callees_.contains(name); });
}

bool Barriers::is_called(const std::string& function) const {
  return std::ranges::any_of(callees_,
                             [&](const auto& caller) { return caller.second.contains(function); });
}

} // namespace cldbg::instrument
