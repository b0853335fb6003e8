// A captured program as one file that stands alone.
#pragma once

#include "lib/launch/launch.hpp"
#include "lib/layer/inspector.hpp"
#include "lib/source/info.hpp"

namespace cldbg::layer {

struct ReplaySource {
  std::string text;
  BuildSettings build;
  SourceInfo info;
};

// From one compilation, or from several that were linked. Throws Error.
ReplaySource make_replay_source(const std::vector<Compilation>& units);

// The file's text with LAUNCH at its end, where it does not move the source's lines.
std::string with_launch(const ReplaySource& source, const Launch& launch);

} // namespace cldbg::layer
