#pragma once

#include "lib/observe/recording/value.hpp"

#include <map>
#include <set>

namespace cldbg::recording {

struct Frame {
  Id site;        // The statement that runs. Its function is the frame's.
  Id call = none; // While that statement calls a function, the site of the call.
};

// What belongs to one work-item alone: its calls, its private variables and their addresses.
class PrivateState {
public:
  explicit PrivateState(const Program& program);

  void apply(const History& history, const Event& event);

  const std::vector<Frame>& frames() const { return frames_; }
  Value read(Id region, std::uint64_t offset, std::size_t size) const;
  Pointer resolve(AddressSpace space, std::uint64_t address) const;

private:
  struct Instance {
    Value value; // Empty until it is written.
    std::optional<std::uint64_t> address;
  };

  Instance& instance_of(Id region);
  void move_to(Id site);
  void leave_function();
  void set_address(Id region, std::uint64_t address);
  Pointer find(AddressSpace space, std::uint64_t address) const;

  const Program* program_;
  std::vector<Id> shared_regions_;
  std::vector<Frame> frames_;
  std::map<Id, Instance> variables_;
  // For each frame, its part of those, each after the length of its lifetime.
  std::vector<std::set<std::pair<std::uint32_t, Id>>> alive_;
  bool has_left_ = false; // The last frame stays until the event after its "leave".
};

} // namespace cldbg::recording
