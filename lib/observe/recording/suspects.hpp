// A recording has no reads. But the names in a statement tell what it may read, and so whether a
// race or an unwritten value may be why two runs part there.
#pragma once

#include "lib/observe/recording/playback.hpp"

#include <map>

namespace cldbg::recording {

class Suspects {
public:
  explicit Suspects(const Recording& recording);

  // A sentence, or nothing. PLAYBACK is that of WORK_ITEM, and is in the statement at SITE.
  std::string in(const Playback& playback, std::size_t work_item, std::size_t phase, Id site) const;

private:
  const Program& program_;
  // For each phase and shared region, the one work-item that writes there; none if several do.
  std::map<std::pair<std::size_t, Id>, Id> writers_;
};

} // namespace cldbg::recording
