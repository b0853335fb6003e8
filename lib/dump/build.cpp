#include "lib/dump/build.hpp"

#include "lib/dump/manifest.hpp"
#include "lib/dump/saved_program.hpp"
#include "lib/dump/specialisation.hpp"
#include "lib/launch/run_options.hpp"
#include "lib/process/process.hpp"
#include "lib/support/error.hpp"
#include "lib/support/layout.hpp"
#include "lib/support/text.hpp"

#include <algorithm>

namespace cldbg {
namespace {

// A PoCL binary is a copy of the program's folder in the kernel cache. An empty cache keeps the
// code of earlier runs out of it, and lets one child add to it what the next one saves.
class DeviceBuild {
public:
  DeviceBuild(const DumpRequest& request, Environment environment)
      : request_(request), environment_(std::move(environment)) {
    environment_["POCL_CACHE_DIR"] = folder_.path() / "cache";
    environment_["POCL_KERNEL_CACHE"] = "1";
  }

  BuiltProgram build() {
    const bool from_source = !is_binary_file(request_.input);
    run_builder(from_source);
    BuiltProgram program{.facts = build_facts_from_json(read("facts.json")),
                         .log = read("build.log")};
    if (!from_source)
      return program;
    program.source = source_info_from_json(read("source.json"));
    program.binary = read("program.bin");
    if (detect_format(program.binary) == Format::pocl && !program.facts.launches.empty()) {
      specialise(program.facts);
      program.binary = read("program.bin");
    }
    return program;
  }

private:
  std::string read(const char* name) const {
    return read_bytes(folder_.path() / name, max_binary_bytes);
  }

  // Returns why the tool failed, if it did.
  std::optional<Failure> run_tool(const char* tool, std::vector<std::string> words) const {
    const fs::path journal_file = folder_.path() / "journal";
    fs::remove(journal_file);
    words.insert(words.begin(), {tools_folder() / tool, "--journal", journal_file});
    if (!request_.no_debug_info)
      words.emplace_back("--debug-info");
    for (auto& word :
         run_words({.file = request_.input, .launch = request_.launch, .debug = request_.debug}))
      words.push_back(std::move(word));
    const ProcessResult result = run_process({.words = std::move(words),
                                              .environment = environment_,
                                              .timeout = Seconds(request_.timeout),
                                              .capture_limit = 1 << 16});
    if (const Journal journal = read_journal(journal_file); journal.finished)
      return journal.failure;
    return Failure{"", "the runtime " + result.describe(), std::string(trim(result.err)),
                   exit_cannot_run};
  }

  void run_builder(bool inspect) const {
    std::vector<std::string> words = {"--folder", folder_.path()};
    if (inspect)
      words.emplace_back("--inspect");
    if (const auto failure = run_tool("cldbg-build", std::move(words)))
      throw Error(failure->cause + (failure->details.empty() ? "" : "\n" + failure->details),
                  failure->status);
  }

  // PoCL compiles for a group size just before it launches, so even a kernel that crashes leaves
  // its code. Sizes alone, with no arguments to launch with, are asked for by name.
  void specialise(BuildFacts& facts) {
    const auto only_names_sizes = [](const Launch& launch) {
      return launch.arguments.empty() && !launch.local.empty();
    };
    if (!std::all_of(facts.launches.begin(), facts.launches.end(), only_names_sizes)) {
      const auto failure = run_tool("cldbg-runner", {"--quiet"});
      if (!failure)
        return run_builder(false);
      facts.notes.push_back("the launch failed: " + failure->cause);
    }
    std::string& wanted = environment_["POCL_BINARY_SPECIALIZE_WG"];
    for (const Launch& launch : facts.launches)
      if (!launch.local.empty())
        wanted += (wanted.empty() ? "" : ",") + specialisation_name(launch);
    run_builder(false);
  }

  const DumpRequest& request_;
  Environment environment_;
  TemporaryFolder folder_;
};

} // namespace

std::vector<BuiltProgram> build_for_devices(const DumpRequest& request) {
  Environment environment = request.device.environment();
  std::vector<BuiltProgram> programs = {DeviceBuild(request, environment).build()};
  if (is_binary_file(request.input))
    return programs;
  for (const std::string& index : std::vector(programs[0].facts.other_devices)) {
    environment["CLDBG_DEVICE"] = index;
    programs.push_back(DeviceBuild(request, environment).build());
  }
  return programs;
}

} // namespace cldbg
