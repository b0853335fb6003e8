// The programs that have markers, each with its skeleton loaded into this process.
#pragma once

#include "lib/debug/shadow/state.h"
#include "lib/debug/skeleton/skeleton.hpp"

namespace cldbg::shadow {

using recording::Id;
using recording::none;
using skeleton::Address;

// Throws Error if there is no memory for it. Only the pages that are used cost any.
volatile __cldbg_state& state();

// One line of JSON with the state's fields, such as "row" and "rows.site". Each has its address,
// and its table's stride and length.
std::string describe_state();

struct LoadedProgram {
  recording::Index index;
  std::vector<SourceType> results;        // For each function.
  std::vector<std::vector<Id>> variables; // Likewise.
  skeleton::Skeleton skeleton;
  Address base = 0; // To be added to the skeleton's addresses.
  std::uint64_t first_site = 0, first_variable = 0, first_function = 0;

  // What must precede its text with markers.
  std::string prefix() const;
  // One line of JSON with those numbers, and with the addresses of its functions and sites.
  std::string description() const;
};

// INDEX is the markers' emitter's, without its first line. The program lasts as long as the
// process, and the same INDEX gives the same one. Throws Error.
const LoadedProgram& load_program(const std::string& index);

const LoadedProgram& program_with_site(std::uint64_t site);

} // namespace cldbg::shadow
