#include "lib/opencl/toolchains/devices.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace cldbg {
namespace {

constexpr std::pair<std::string_view, std::string DeviceFacts::*> text_facts[] = {
    {"index", &DeviceFacts::index},
    {"device", &DeviceFacts::name},
    {"type", &DeviceFacts::type},
    {"platform", &DeviceFacts::platform},
    {"name", &DeviceFacts::runtime},
    {"version", &DeviceFacts::version},
    {"llvm", &DeviceFacts::llvm},
    {"library", &DeviceFacts::library},
    {"extensions", &DeviceFacts::extensions}};

constexpr std::pair<std::string_view, bool DeviceFacts::*> flag_facts[] = {
    {"images", &DeviceFacts::images}, {"runs_on_host", &DeviceFacts::runs_on_host}};

void read_fact(std::string_view key, std::string_view value, DeviceFacts& facts) {
  for (const auto& [name, member] : text_facts)
    if (name == key)
      facts.*member = value;
  for (const auto& [name, member] : flag_facts)
    if (name == key)
      facts.*member = value == "1";
}

Process runner_with(const char* option, Environment environment) {
  return {.words = {runner_program(), option},
          .environment = std::move(environment),
          .timeout = Seconds{60}};
}

} // namespace

bool DeviceFacts::has_extension(std::string_view extension) const {
  return std::ranges::count(split(extensions, ' '), extension) > 0;
}

std::string format_device_facts(const DeviceFacts& facts) {
  std::string text;
  for (const auto& [key, member] : text_facts)
    text += fmt::format("{} {}\n", key, facts.*member);
  for (const auto& [key, member] : flag_facts)
    text += fmt::format("{} {:d}\n", key, facts.*member);
  return text;
}

std::filesystem::path runner_program() {
  return tools_folder() / "cldbg-runner";
}

Process device_listing(Environment environment) {
  return runner_with("--list-devices", std::move(environment));
}

std::vector<DeviceFacts> read_device_listing(const ProcessResult& result) {
  std::vector<DeviceFacts> devices;
  // A runtime may print lines of its own among these.
  for (const std::string_view line : split(result.out, '\n')) {
    const auto blank = line.find(' ');
    if (line.starts_with("index "))
      devices.emplace_back();
    if (!devices.empty() && blank != line.npos)
      read_fact(line.substr(0, blank), line.substr(blank + 1), devices.back());
  }
  if (!devices.empty())
    return devices;
  const std::string said = last_line(result.err);
  if (result.status == exit_cannot_run && !said.empty())
    throw Error(said);
  throw Error("the runtime " + result.describe() + (said.empty() ? "" : ": " + said));
}

DeviceFacts describe_chosen_device(Environment environment) {
  const ProcessResult result =
      run_process(runner_with("--describe-device", std::move(environment)));
  try {
    return read_device_listing(result).front();
  } catch (const Error& failure) {
    throw Error(fmt::format("stage platform: {}", failure.what()));
  }
}

} // namespace cldbg
