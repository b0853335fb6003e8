#include "lib/opencl/launch/launch.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/launch/numbers.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

OptionParser::Handler assigning(const std::string& option, std::vector<Assignment>& target) {
  return [option, &target](const std::string& word) {
    target.push_back(parse_assignment(word, option));
  };
}

void add_build_options(OptionParser& parser, BuildSettings& build) {
  parser.option("-D", "NAME[=VALUE]", build.defines, "Define a macro");
  parser.option("-I", "FOLDER", build.include_folders, "Look for included files here too");
  const auto add = [&build](const std::string& options) {
    build.options += (build.options.empty() ? "" : " ") + options;
  };
  parser.repeatable("--build-options", "OPTIONS", add, "More options for the OpenCL compiler");
}

void read_local(const std::string& text, Launch& launch) {
  const auto pieces = split(text, '/');
  if (pieces.size() == 1)
    launch.local = parse_sizes(text, 1, "--local");
  else
    for (const std::string_view piece : pieces)
      launch.local_of_each.push_back(piece.empty() ? Sizes()
                                                   : parse_sizes(std::string(piece), 1, "--local"));
}

std::string format_local(const Launch& launch) {
  std::string text;
  for (const Sizes& sizes : launch.local_of_each)
    text += "/" + format_sizes(sizes);
  return text.empty() ? format_sizes(launch.local) : text.substr(1);
}

} // namespace

Assignment parse_assignment(const std::string& word, const std::string& what) {
  const auto equals = word.find('=');
  if (equals == 0 || equals == word.npos)
    throw Error(fmt::format("{}: '{}' is not NAME=VALUE", what, excerpt(word)));
  return {word.substr(0, equals), word.substr(equals + 1)};
}

Sizes parse_sizes(const std::string& text, std::size_t least, const std::string& what) {
  Sizes sizes;
  for (const auto piece : split(text, ','))
    sizes.push_back(parse_count(piece, least, what));
  if (sizes.size() > 3)
    throw Error(fmt::format("{}: '{}' has more than three dimensions", what, excerpt(text)));
  return sizes;
}

std::string format_sizes(const Sizes& sizes) {
  std::string text;
  for (const auto size : sizes)
    text += (text.empty() ? "" : ",") + std::to_string(size);
  return text;
}

void add_tolerance_options(OptionParser& parser, Tolerance& tolerance) {
  parser.option(
      "--ulp", "N", [&](const std::string& text) { tolerance.ulp = parse_count(text, 0, "--ulp"); },
      "Accept floating-point results this many representable values away");
  parser.option(
      "--tolerance", "X",
      [&](const std::string& text) { tolerance.absolute = parse_distance(text, "--tolerance"); },
      "Accept results this far away");
  parser.option(
      "--rtol", "X",
      [&](const std::string& text) { tolerance.relative = parse_distance(text, "--rtol"); },
      "Add X times the expected value to that distance, as NumPy does");
}

void add_launch_options(OptionParser& parser, Launch& launch) {
  const auto sizes = [&parser](const char* option, Sizes& target, std::size_t least,
                               const char* help) {
    parser.option(
        option, "X[,Y[,Z]]",
        [=, &target](const std::string& text) { target = parse_sizes(text, least, option); }, help);
  };
  parser.option("--kernel", "NAME", launch.kernel, "Default: testkernel, else the only one");
  sizes("--global", launch.global, 1, "The number of work-items (default: 16)");
  parser.option(
      "--local", "X[,Y[,Z]]", [&launch](const std::string& text) { read_local(text, launch); },
      "The size of a work-group; as in 64/8,8, one for each launch");
  sizes("--offset", launch.offset, 0, "The first work-item's global id");
  add_build_options(parser, launch.build);
  parser.repeatable("--arg", "NAME=VALUE", assigning("--arg", launch.arguments),
                    "An argument, by name or index. VALUE is 1.5, 1,2,3, zeros:N,\n"
                    "fill:N:V, range:N[:START[:STEP]], random:N[:SEED[:LOW:HIGH]],\n"
                    "@FILE, local:N, same:NAME, null, image:WxH[xD]:ORDER:TYPE[:VALUE]\n"
                    "or sampler[:ADDRESSING][:FILTER][:normalized]");
  parser.repeatable("--expect", "NAME=VALUE", assigning("--expect", launch.expectations),
                    "What a buffer or image must hold afterwards");
  add_tolerance_options(parser, launch.tolerance);
  parser.option("--allow", "KIND[:FILE:LINE]", launch.allowed,
                "With --check: accept one kind of finding, everywhere or at one line");
}

std::vector<std::string> compiler_words(const BuildSettings& build) {
  std::vector<std::string> words;
  for (const auto& define : build.defines)
    words.push_back("-D" + define);
  for (const auto& folder : build.include_folders)
    words.push_back("-I" + folder);
  for (auto& word : split_words(build.options))
    words.push_back(std::move(word));
  return words;
}

std::vector<std::string> launch_words(const Launch& launch) {
  std::vector<std::string> words;
  const auto add = [&words](const char* option, const std::string& value) {
    if (!value.empty())
      words.insert(words.end(), {option, value});
  };
  add("--kernel", launch.kernel);
  add("--global", format_sizes(launch.global));
  add("--local", format_local(launch));
  add("--offset", format_sizes(launch.offset));
  for (const auto& define : launch.build.defines)
    add("-D", define);
  for (const auto& folder : launch.build.include_folders)
    add("-I", folder);
  add("--build-options", launch.build.options);
  for (const auto& argument : launch.arguments) {
    const auto overrides = [&](const Assignment& other) {
      return other.from_command_line && !argument.from_command_line && other.name == argument.name;
    };
    if (std::ranges::none_of(launch.arguments, overrides))
      add("--arg", argument.name + "=" + argument.value);
  }
  for (const auto& expectation : launch.expectations)
    add("--expect", expectation.name + "=" + expectation.value);
  if (launch.tolerance.ulp)
    add("--ulp", std::to_string(*launch.tolerance.ulp));
  if (launch.tolerance.absolute)
    add("--tolerance", fmt::format("{}", *launch.tolerance.absolute));
  if (launch.tolerance.relative)
    add("--rtol", fmt::format("{}", *launch.tolerance.relative));
  for (const auto& allowed : launch.allowed)
    add("--allow", allowed);
  return words;
}

} // namespace cldbg
