// For the tests and the fuzzer of the recording's reader.
#pragma once

#include "lib/observe/recording/listing.hpp"
#include "lib/observe/recording/value_text.hpp"

#include <algorithm>

namespace cldbg::recording {

// Asks all that can be asked, and returns the answers.
inline std::string ask_everything(const Recording& recording) {
  constexpr std::uint64_t most_bytes = 256;
  std::string answers;
  const auto note = [&](const std::string& line) { answers += line + "\n"; };
  summarize(recording, note);
  for (std::size_t work_item = 0; work_item < recording.histories.size(); ++work_item) {
    list_history(recording, work_item, note);
    for (Playback playback(recording, work_item); playback.next();) {
      const Event& event = playback.event();
      if (event.changes_region())
        note(playback
                 .read(event.id, 0, std::min(most_bytes, recording.program.regions[event.id].size))
                 .bytes);
      for (const Frame& frame : playback.frames())
        for (const Id variable : variables_at(recording.program, frame.site))
          if (recording.program.regions[variable].size <= most_bytes)
            note(format_variable(playback, variable));
    }
  }
  return answers;
}

} // namespace cldbg::recording
