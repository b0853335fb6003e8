#include "lib/observe/recording/playback.hpp"

#include "lib/opencl/clc/scalar.hpp"

namespace cldbg::recording {

Playback::Playback(const Recording& recording, std::size_t work_item)
    : recording_(&recording), work_item_(work_item), history_(&recording.histories.at(work_item)),
      private_(recording.program) {}

bool Playback::next() {
  if (position_ == history_->events.size())
    return false;
  private_.apply(*history_, history_->events[position_++]);
  return true;
}

Value Playback::read(Id region) const {
  return read(region, 0, recording_->program.regions[region].size);
}

Value Playback::read(Id region, std::uint64_t offset, std::size_t size) const {
  if (recording_->program.regions[region].is_private())
    return private_.read(region, offset, size);
  if (!shared_)
    shared_.emplace(*recording_, work_item_);
  shared_->advance_to(position_);
  return shared_->read(region, offset, size);
}

Pointer Playback::pointer_in(const SourceType& type, const Value& value, std::size_t offset) const {
  return private_.resolve(type.target_space, load<std::uint64_t>(&value.bytes[offset]));
}

} // namespace cldbg::recording
