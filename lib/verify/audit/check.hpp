// What the stages of an audit hand to each other.
#pragma once

#include "lib/harness/known/failures.hpp"
#include "lib/harness/results/variables.hpp"
#include "lib/opencl/binary/loaded_object.hpp"
#include "lib/verify/audit/finding.hpp"
#include "lib/verify/audit/shown_value.hpp"
#include "lib/verify/audit/source_files.hpp"

namespace cldbg::audit {

// The device's account of a work-group, beside the debugger's.
struct Accounts {
  const Recording& recording;
  const std::vector<Line>& lines;
  const ask::Replies& replies;
  const LoadedObject& object; // The code that the debugger stopped in.
  bool is_optimised = false;
  Addresses addresses;
  FileIds described_files = match_files(recording.program.files, object.source_files());

  // Where the line table starts statements of a line.
  std::set<std::uint64_t> starts_of(Id file, std::size_t number) const {
    std::set<std::uint64_t> starts;
    for (const auto& [path, id] : described_files)
      if (id == file)
        starts.merge(object.addresses_of(path, number));
    return starts;
  }
  const recording::Site& site(std::size_t line) const {
    return recording.program.sites[lines[line].site];
  }
  const SourceType& type_of(Id variable) const {
    return recording.program.types[recording.program.regions[variable].type];
  }
  ShownValue read(const ask::Answer& answer, Id variable) const {
    return read_shown(answer.text, type_of(variable), recording.group_size, object.enumerators());
  }
};

// One thing that the debugger should get right on one line.
struct Check {
  enum class Subject { stop, backtrace, variable };

  Subject subject = Subject::stop;
  std::size_t line = 0; // A place in Accounts::lines.
  Id variable = recording::none;
  Truth truth = Truth::undecided;
  Fault fault = Fault::never_occurred; // If it is wrong or missing.
  std::vector<Fault> other_faults;     // Which would explain the shown value too.
  // Why the two runs may rightly differ here, so that the value is wrong only if the evidence
  // proves it. Empty if they may not.
  std::string_view doubt;

  const ask::Visit* visit = nullptr; // The one that decided it.
  std::vector<Moment> moments;       // Which that visit may have been; the likeliest first.
  bool is_ordered = false;           // Whether the order of the hits says so.
  std::string recorded, shown;
  bool varies = false; // The debugger showed another value when memory lay elsewhere.

  std::optional<known::Owner> owner;
  std::string evidence;
  bool is_renamed = false;     // A runtime's macro has given it another name.
  std::size_t declared_on = 0; // The line of the variable that has its name in the DWARF.
  Storage location;            // As the DWARF gives it.
  std::string lost;            // The stage of the compiler that lost it, if that is known.

  bool is_finding() const { return truth != Truth::right && truth != Truth::undecided; }
};

} // namespace cldbg::audit
