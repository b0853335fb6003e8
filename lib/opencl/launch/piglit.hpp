// The headers of piglit's program tests: /*! [config] ... [test] ... !*/
#pragma once

#include "lib/opencl/launch/launch.hpp"

#include <string_view>

namespace cldbg {

// The comment in which a test of piglit states its launches.
struct PiglitHeader {
  std::vector<Launch> tests; // At least one, each with a title.
  std::string source_file;   // Where the kernels are, if not in the header's own file.
};

// The header in the comment of a source, if it has one. Throws Error with FILE and the line.
std::optional<PiglitHeader> find_piglit_header(std::string_view source, const std::string& file);

// The text of a header, or of a .program_test file.
PiglitHeader parse_piglit_header(std::string_view text, const std::string& file,
                                 std::size_t first_line = 1);

// A piglit test is built in the newest OpenCL C that both it and the device have.
BuildSettings with_language_version(const Launch& launch, unsigned device_language);

} // namespace cldbg
