#pragma once

#include "lib/opencl/clc/tolerance.hpp"

#include <string>
#include <vector>

namespace cldbg {

class OptionParser;

// One to three sizes, or none where the launch does not say.
using Sizes = std::vector<std::size_t>;

// NAME=VALUE. The value stays text until the kernel's signature gives it a type: docs/run.md.
struct Assignment {
  std::string name; // A parameter's name or index.
  std::string value;
  bool from_command_line = false; // Laid over a file's launches; it need not fit all of them.
  bool operator==(const Assignment&) const = default;
};

struct BuildSettings {
  std::vector<std::string> defines; // NAME or NAME=VALUE.
  std::vector<std::string> include_folders;
  std::string options;
  bool operator==(const BuildSettings&) const = default;
};

// What a piglit test asks of the device. Where it is not met, the test is skipped.
struct Requirements {
  std::vector<std::string> device_extensions;
  std::vector<std::string> platform_extensions;
  std::string device_pattern; // POSIX extended regular expressions for the names.
  std::string platform_pattern;
  unsigned least_language = 0; // OpenCL C 1.2 is 12.
  unsigned most_language = 0;
  bool images = false;
  bool local_size_fits = false;
  bool operator==(const Requirements&) const = default;
};

// One call of clEnqueueNDRangeKernel, as a file's launch line or a command line states it.
struct Launch {
  std::string kernel; // Empty for testkernel, else the only one.
  Sizes global;       // Empty for default_global_size.
  Sizes local;        // Empty for the groups that the runtime chooses: groups.hpp.
  Sizes offset;
  BuildSettings build;
  std::vector<Assignment> arguments; // The command line's come after a file's, and override them.
  std::vector<Assignment> expectations;
  Tolerance tolerance;
  std::vector<std::string> allowed; // The findings that a check accepts.

  // A command line may give each of a file's launches a size of its own, in the place of "local".
  // An empty one leaves that launch as it is.
  std::vector<Sizes> local_of_each;

  // No option gives the fields below: they come from the kernel's file.
  std::size_t line = 0; // Where the kernel file states the launch, if it does.
  bool is_piglit_test = false;
  std::string title;
  Requirements requirements;
  bool only_builds = false;
  bool build_must_fail = false;
  bool check_must_fail = false;

  bool operator==(const Launch&) const = default;
};

constexpr std::size_t default_global_size = 16;
constexpr const char* default_kernel = "testkernel";

// --ulp, --tolerance and --rtol.
void add_tolerance_options(OptionParser& parser, Tolerance& tolerance);

// The LAUNCH options, which include those.
void add_launch_options(OptionParser& parser, Launch& launch);

// The settings as a compiler takes them, one word each.
std::vector<std::string> compiler_words(const BuildSettings& build);

// The options that give this launch again.
std::vector<std::string> launch_words(const Launch& launch);

// NAME=VALUE. Errors start with WHAT.
Assignment parse_assignment(const std::string& word, const std::string& what);

// X[,Y[,Z]], each at least LEAST. Errors start with WHAT.
Sizes parse_sizes(const std::string& text, std::size_t least, const std::string& what);
std::string format_sizes(const Sizes& sizes);

} // namespace cldbg
