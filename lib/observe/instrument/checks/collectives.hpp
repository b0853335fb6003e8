// The calls that all work-items of a group or a sub-group must make together.
#pragma once

#include "lib/observe/instrument/checks/program.hpp"

namespace cldbg::instrument::checker {

enum class Together { no, sub_group, group };

Together together_in_builtin(std::string_view name);

class Collectives {
public:
  // Each of FUNCTIONS follows those that it calls. A call at a line where divergence is allowed
  // does not count.
  Collectives(const CheckedProgram& program, const std::vector<CXCursor>& functions);

  // The widest of the calls that start in SPAN, with those in the functions that they lead to.
  Together in(Span span) const;
  Together in(CXCursor code) const { return in(span_of(code)); }

private:
  std::map<Together, std::set<unsigned>> calls_; // By their offsets.
};

// An expression for the value that all who vote will go by (groups.cl). OWN is 0 or 1.
std::string vote(CheckedProgram& program, Together voters, const std::string& own, bool to_barrier,
                 std::size_t site, unsigned scope);
// The same for any integer.
std::string agreement(CheckedProgram& program, Together voters, const std::string& own,
                      std::size_t site, unsigned scope);
// The step at the end of the statement, expression or function that SCOPE names.
std::string leave_scope(unsigned scope);

} // namespace cldbg::instrument::checker
