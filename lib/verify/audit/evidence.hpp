// Names the owner of each wrong or missing variable, from the DWARF at the address of the stop.
#pragma once

#include "lib/verify/audit/check.hpp"

namespace cldbg::audit {

// The DWARF alone settles most: it has no entry, no location or another type. For the others, the
// debugger must go to the same hit again, and fetch the raw bytes that the location leads to.
class EvidenceSearch {
public:
  // CHECKS must outlive the search.
  EvidenceSearch(const Accounts& accounts, std::vector<Check>& checks);

  // None if all is settled.
  const std::vector<ask::Stop>& stops() const { return stops_; }
  void settle(const ask::Replies& replies) const;

private:
  struct OpenCheck {
    Check* check;
    std::size_t stop;
    std::size_t first_question; // For its value. One follows for each piece in the machine.
  };

  void look_into(Check& check);
  void examine(Check& check);
  void ask_again(Check& check);
  void settle(const OpenCheck& open, const ask::Visit& visit) const;

  const Accounts& accounts_;
  std::map<std::size_t, std::size_t> stop_of_line_;
  std::vector<ask::Stop> stops_;
  std::vector<OpenCheck> open_;
};

} // namespace cldbg::audit
