// A captured program as one file that stands alone.
#pragma once

#include "lib/opencl/launch/launch.hpp"
#include "lib/opencl/source/view.hpp"

namespace cldbg::layer {

struct ReplaySource {
  std::string text;
  std::string spirv; // In place of the text.
  BuildSettings build;
  SourceInfo info;
  Compilation compilation; // The text with the options that build it.
  std::vector<Origin> origins;
  bool is_preprocessed = false;
};

// How the text names its lines. The user's files may change or stay behind, so #line directives
// that name them serve only a launch that is used at once. Other texts have origins: see
// provenance.hpp.
enum class Lines { own, users };

// From one compilation, or from several that were linked. Throws Error.
ReplaySource replay_from_source(std::vector<Compilation> units, const Compiler& compiler,
                                Lines lines);

// Throws Error.
ReplaySource replay_from_spirv(const std::string& module, const std::string& options);

// The source's text with LAUNCH at its end, where it does not move the source's lines.
std::string with_launch(const ReplaySource& source, const Launch& launch, std::uint64_t number = 0);

} // namespace cldbg::layer
