#pragma once

#include "lib/base/support/files.hpp"
#include "lib/opencl/dump/dump.hpp"

namespace cldbg {

constexpr const char* manifest_name = "manifest.json";

std::string format_manifest(const Dump& dump);

// What is needed to run or replace a dump: launches, signatures, devices, binaries and files.
// Throws Error unless FOLDER holds a manifest of a version that this cldbg reads.
Dump read_manifest(const fs::path& folder);

// The form in which "cldbg-runner --save-build" hands its answer over.
std::string build_facts_to_json(const BuildFacts& facts);
BuildFacts build_facts_from_json(std::string_view text);

// In hexadecimal, as sha256sum prints it.
std::string sha256_of(const fs::path& file);

} // namespace cldbg
