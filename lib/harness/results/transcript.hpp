// Which part of a job's log belongs to which check.
#pragma once

#include "lib/harness/results/run.hpp"

#include <map>

namespace cldbg {

// Where the program had stopped, with the source around it as it was when the test ran.
struct StopSource {
  std::string file;
  std::size_t line = 0;
  std::map<std::size_t, std::string> source; // By line. Empty if the log does not hold it.
};

// A check's lines in a transcript, counted from 0.
struct Excerpt {
  enum class Kind {
    own,     // What was said between the verdict before and its own.
    tail,    // The last lines of that, as it is long.
    earlier, // It asked nothing, so these are the lines of the last check that did.
    none,    // Its question was one of a batch, or no question came before it.
    cut,     // The transcript was too long to keep these lines.
    absent   // The log does not have this result.
  };
  Kind kind = Kind::absent;
  std::size_t first = 0, end = 0;
  std::size_t verdict = 0;
  std::optional<std::size_t> stop; // In Transcript::stops.
};

struct Transcript {
  std::vector<std::string> lines; // Printable.
  std::vector<Excerpt> excerpts;  // One for each of the job's results.
  std::vector<StopSource> stops;
  // All the source that the log holds, by file and line.
  std::map<std::pair<std::string, std::size_t>, std::string> source;
};

Transcript read_transcript(const Job& job, std::string_view log);

// Cuts its lines to about BUDGET bytes. The excerpts of failures are the last to go.
void abridge(Transcript& transcript, const Job& job, std::size_t budget);

// The lines of a log that keep the lines FIRST to LAST of FILE, whose text is SOURCE.
std::string format_source_lines(const std::string& file, std::string_view source, std::size_t first,
                                std::size_t last);

// Appends to a job's own log the source around each "cldbg: stop FILE:LINE" in it. A report may be
// made on another machine, or after an edit, so it never reads the source itself.
void add_stop_sources(LogSlice& log);

} // namespace cldbg
