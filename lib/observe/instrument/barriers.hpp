#pragma once

#include "lib/opencl/source/inspect/unit.hpp"

#include <map>
#include <set>

namespace cldbg::instrument {

// A CPU runtime runs a group's work-items in turns, and changes over at barriers. This finds where.
class Barriers {
public:
  explicit Barriers(const TranslationUnit& unit);

  // Whether the statement can reach a barrier, itself or through calls.
  bool within(CXCursor statement) const;
  // Whether another work-item may take over in this function. Besides those with barriers, these
  // are the ones that PoCL inlines into a kernel with barriers: it may add more to their loops.
  bool may_switch_in(CXCursor function) const;
  bool calls_own_function(CXCursor statement) const;
  bool is_called(const std::string& function) const;

private:
  bool reaches(const std::string& function, bool (*is_wanted)(std::string_view),
               std::set<std::string>& seen) const;
  bool synchronizes(const std::string& function) const;

  std::map<std::string, std::set<std::string>> callees_; // Of each function that is defined.
  std::set<std::string> declared_;
  std::set<std::string> synchronizing_;
  std::set<std::string> switching_;
};

} // namespace cldbg::instrument
