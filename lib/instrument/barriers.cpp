#include "lib/instrument/barriers.hpp"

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
  return names;
}

} // namespace

Barriers::Barriers(const TranslationUnit& unit) {
  for (const CXCursor function : children_of(unit.root())) {
    if (function.kind != CXCursor_FunctionDecl ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(function)))
      continue;
    if (clang_isCursorDefinition(function))
      callees_[name_of(function)].merge(calls_in(function));
    else
      declared_.insert(name_of(function));
  }
  for (const auto& [function, callees] : callees_) {
    std::set<std::string> reached;
    if (!synchronizes(function))
      continue;
    const auto nothing = [](std::string_view) { return false; };
    reaches(function, nothing, reached);
    for (const std::string& name : reached)
      if (std::set<std::string> seen; reaches(name, asks_about_work_item, seen))
        switching_.insert(name);
  }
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
  std::set<std::string> seen;
  return reaches(function, is_barrier, seen);
}

bool Barriers::within(CXCursor statement) const {
  return std::ranges::any_of(calls_in(statement),
                             [this](const std::string& name) { return synchronizes(name); });
}

bool Barriers::may_switch_in(const std::string& function) const {
  return switching_.contains(function);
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
