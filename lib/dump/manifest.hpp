#pragma once

#include "lib/dump/dump.hpp"
#include "lib/support/files.hpp"

namespace cldbg {

constexpr const char* manifest_name = "manifest.json";

std::string format_manifest(const Dump& dump);

// All but what lies inside the binaries (objects, kernels, notes), which only people and their
// scripts need. Throws Error unless FOLDER holds a manifest of a version that this cldbg reads.
Dump read_manifest(const fs::path& folder);

// The form in which cldbg-build hands its answer over.
std::string build_facts_to_json(const BuildFacts& facts);
BuildFacts build_facts_from_json(std::string_view text);

// In hexadecimal, as sha256sum prints it.
std::string sha256_of(const fs::path& file);

} // namespace cldbg
