// Which bytes of a group's __local memory have been written, while its logs are read.
#pragma once

#include "lib/observe/recording/spoilt_values.hpp"

#include <tuple>

namespace cldbg::recording {

// For each byte, whether it is defined.
using Mask = std::vector<bool>;

// Bytes that one work-item copies and another writes between the same two barriers, each as its
// phase, its region and its offset. The logs are read one after the other, so such a byte may seem
// unwritten though the device had written it. A second reading knows them from the start.
using RacingBytes = std::set<std::tuple<std::size_t, Id, std::uint64_t>>;

// Each target is within its region's bounds. WHO tells the work-items apart.
class LocalWrites {
public:
  LocalWrites(const Program& program, RacingBytes& racing) : program_(program), racing_(racing) {}

  Mask note_copy(const Target& source, const void* who);
  void note_write(const Target& target, const Mask& defined, const void* who);
  void pass_barrier();
  // A log lacks entries, so from now on any byte may have been written.
  void lose_track() { is_incomplete_ = true; }

private:
  Mask& written_in(Id region);

  const Program& program_;
  RacingBytes& racing_;
  std::size_t phase_ = 0;
  bool is_incomplete_ = false;
  std::map<Id, Mask> written_;
  std::map<std::pair<Id, std::uint64_t>, const void*> copied_unwritten_; // With who, if only one.
};

} // namespace cldbg::recording
