#include "lib/observe/instrument/checks/collectives.hpp"

#include <fmt/core.h>

namespace cldbg::instrument::checker {
namespace {

const char* prepare_voters(CheckedProgram& program, Together voters) {
  if (voters == Together::sub_group) {
    program.turn_on("has_sub_group_votes");
    return "__cldbg_sub_group_";
  }
  program.plan.has_group_state = true;
  return "__cldbg_";
}

} // namespace

// Shuffles, ballots and the sub_group_non_uniform functions may be called by only some.
Together together_in_builtin(std::string_view name) {
  if (name == "barrier" || name == "wait_group_events" || name.starts_with("work_group_") ||
      name.starts_with("async_work_group_"))
    return Together::group;
  const bool is_of_sub_group = name == "sub_group_barrier" || name == "sub_group_all" ||
                               name == "sub_group_any" || name == "sub_group_broadcast" ||
                               name.starts_with("sub_group_reduce_") ||
                               name.starts_with("sub_group_scan_");
  return is_of_sub_group ? Together::sub_group : Together::no;
}

Collectives::Collectives(const CheckedProgram& program, const std::vector<CXCursor>& functions) {
  for (const CXCursor function : functions)
    for_each_descendant(function, [&](CXCursor call) {
      if (call.kind != CXCursor_CallExpr)
        return;
      const auto callee = own_callee(call);
      const Together together = callee ? in(*callee) : together_in_builtin(name_of(call));
      if (together != Together::no &&
          !program.allowed.allows(FaultKind::divergence, program.line_of(call)))
        calls_[together].insert(span_of(call).begin);
    });
}

Together Collectives::in(Span span) const {
  Together widest = Together::no;
  for (const auto& [together, offsets] : calls_)
    if (const auto next = offsets.lower_bound(span.begin);
        next != offsets.end() && *next < span.end)
      widest = together;
  return widest;
}

std::string vote(CheckedProgram& program, Together voters, const std::string& own, bool to_barrier,
                 std::size_t site, unsigned scope) {
  return fmt::format("{}vote(__cldbg_me, {}, {:d}, {}, {})", prepare_voters(program, voters), own,
                     to_barrier, site, scope);
}

std::string agreement(CheckedProgram& program, Together voters, const std::string& own,
                      std::size_t site, unsigned scope) {
  return fmt::format("{}agree(__cldbg_me, {}, {}, {})", prepare_voters(program, voters), own, site,
                     scope);
}

std::string leave_scope(unsigned scope) {
  return fmt::format("__cldbg_leave_scope(__cldbg_me, {})", scope);
}

} // namespace cldbg::instrument::checker
