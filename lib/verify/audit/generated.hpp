// An audit of generated programs, and the shrinking of what it finds.
#pragma once

#include "lib/verify/audit/audit.hpp"

namespace cldbg::audit {

constexpr unsigned long long max_generated_programs = 100'000;

// The seed of each program, by its file.
using GeneratedFiles = std::map<std::filesystem::path, std::uint64_t>;

// Writes FOLDER/generated/seed-N.cl for COUNT seeds from FIRST_SEED, in place of an earlier run's.
GeneratedFiles write_programs(const ResultFolder& folder, std::uint64_t first_seed,
                              std::uint64_t count);

// Whether FILE has the name and the text that write_programs gives to some seed, wherever it lies.
bool is_generated_program(const std::filesystem::path& file);

// For each pair, and each kind and owner of finding that fits no known cause, shrinks the shortest
// program that has one into FOLDER/shrunk/, and prints it.
void shrink_new_findings(const Settings& settings, const Run& run, const GeneratedFiles& files,
                         const ResultFolder& folder);

} // namespace cldbg::audit
