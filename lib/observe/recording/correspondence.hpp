// Which statements and variables of two recordings are the same ones. Their ids and offsets may
// differ, as each runtime preprocesses the source in its own way.
#pragma once

#include "lib/observe/recording/recording.hpp"

namespace cldbg::recording {

class Correspondence {
public:
  // Throws Error unless both are of one group of one launch of one source, with the same buffers.
  // Floats in these may be TOLERANCE apart.
  Correspondence(const Recording& a, const Recording& b, const Tolerance& tolerance);

  bool is_same_site(Id in_a, Id in_b) const { return sites_[in_a] == in_b; }
  // By their names and functions, which is enough at the same site. False if one is none.
  bool is_same_region(Id in_a, Id in_b) const;
  // B's id for a buffer or another shared region; none if there is none.
  Id region(Id in_a) const { return regions_[in_a]; }

  // What could not be checked, or differs without ruling a comparison out.
  std::vector<std::string> warnings;

private:
  void check_buffers(const Program& a, const Program& b, const Tolerance& tolerance);

  std::vector<std::string> regions_of_a_, regions_of_b_;
  std::vector<Id> sites_, regions_;
};

} // namespace cldbg::recording
