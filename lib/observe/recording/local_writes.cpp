#include "lib/observe/recording/local_writes.hpp"

namespace cldbg::recording {

Mask& LocalWrites::written_in(Id region) {
  Mask& mask = written_[region];
  mask.resize(program_.regions[region].size);
  return mask;
}

Mask LocalWrites::note_copy(const Target& source, const void* who) {
  Mask mask(source.size, true);
  const Mask& written = written_in(source.region);
  for (std::size_t at = 0; at < mask.size() && !is_incomplete_; ++at) {
    const std::uint64_t offset = source.offset + at;
    mask[at] = written[offset] || racing_.contains({phase_, source.region, offset});
    if (!mask[at]) {
      auto& copier = copied_unwritten_.try_emplace({source.region, offset}, who).first->second;
      copier = copier == who ? who : nullptr;
    }
  }
  return mask;
}

void LocalWrites::note_write(const Target& target, const Mask& defined, const void* who) {
  Mask& written = written_in(target.region);
  for (std::size_t at = 0; at < target.size; ++at) {
    written[target.offset + at] = defined[at];
    if (const auto copier = copied_unwritten_.find({target.region, target.offset + at});
        defined[at] && copier != copied_unwritten_.end() && copier->second != who)
      racing_.emplace(phase_, target.region, target.offset + at);
  }
}

void LocalWrites::pass_barrier() {
  ++phase_;
  copied_unwritten_.clear();
}

} // namespace cldbg::recording
