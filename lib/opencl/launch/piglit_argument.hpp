// The values of piglit's arg_in and arg_out, respelt as those of --arg and --expect.
#pragma once

#include "lib/opencl/launch/launch.hpp"

#include <string_view>

namespace cldbg {

struct PiglitOutput {
  Assignment blank; // The argument to pass if there is no arg_in.
  Assignment expectation;
};

// These throw Error with the cause alone.
Assignment piglit_input(std::string_view text);
PiglitOutput piglit_output(std::string_view text);
bool parse_piglit_truth(std::string_view word);

std::vector<std::string_view> piglit_words(std::string_view text);

} // namespace cldbg
