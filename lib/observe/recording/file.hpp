// A recording as a file. docs/formats.md describes the format.
#pragma once

#include "lib/observe/recording/recording.hpp"

#include <filesystem>
#include <string_view>

namespace cldbg::recording {

// The first line, BODY and its checksum.
std::string seal(std::string_view body);

std::string recording_to_bytes(const Recording& recording);
// Throws Error for what is no recording, a newer one or a damaged one.
Recording recording_from_bytes(std::string_view bytes);

// Whether it is a file that starts as a recording does.
bool is_recording(const std::filesystem::path& file);

void write_recording(const std::filesystem::path& file, const Recording& recording);
Recording read_recording(const std::filesystem::path& file);

std::uint32_t checksum(std::string_view bytes);

} // namespace cldbg::recording
