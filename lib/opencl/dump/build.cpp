#include "lib/opencl/dump/build.hpp"

#include "lib/base/process/process.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/dump/manifest.hpp"
#include "lib/opencl/dump/saved_program.hpp"
#include "lib/opencl/dump/specialisation.hpp"
#include "lib/opencl/launch/run_options.hpp"

#include <algorithm>

namespace cldbg {
namespace {

// PoCL 7.2 keeps KERNEL.so.o, and links it only when it is asked for the binary.
bool is_object(const fs::path& file) {
  return file.extension() == ".so" || file.string().ends_with(".so.o");
}

// One run of the runner. A PoCL binary is a copy of the program's folder in the kernel cache, so
// each run has an empty cache, which keeps the code of earlier launches out of it.
class BuilderRun {
public:
  BuilderRun(const DumpRequest& request, Environment environment, std::vector<std::string> words) {
    environment.merge(kernel_cache_environment(cache()));
    environment.merge(bitcode_environment()); // The binary then holds that bitcode too.
    std::vector<std::string> unset;
    for (const cldbg_traits& traits : runtime_traits()) {
      if (traits.cache_switch)
        environment[traits.cache_switch] = "1";
      if (traits.specialisations_variable)
        unset.emplace_back(traits.specialisations_variable);
    }
    const fs::path journal_file = folder_.path() / "journal";
    words.insert(words.end(), {"--save-build", folder_.path()});
    if (!request.no_debug_info)
      words.emplace_back("--debug-info");
    const RunOptions run = {.file = request.input,
                            .launch = request.launch,
                            .debug = request.debug,
                            .journal = journal_file};
    result_ = run_process({.words = runner_command(run, words),
                           .environment = std::move(environment),
                           .unset = std::move(unset),
                           .timeout = Seconds(request.timeout),
                           .capture_limit = 1 << 16});
    journal_ = read_journal(journal_file);
  }

  bool died_in_launch() const { return !journal_.finished && journal_.stage == "launch"; }
  std::string launch_note() const {
    return "the launch of " + journal_.kernel + " " + result_.describe();
  }

  // The options that ask for the code which the launches had come to.
  std::vector<std::string> specialisations() const {
    std::vector<std::string> words;
    std::error_code no_cache;
    for (const fs::path& file : fs::recursive_directory_iterator(cache(), no_cache))
      if (is_object(file) && !specialisation_of(file).group_size.empty() &&
          std::ranges::count(words, file.parent_path().filename().string()) == 0)
        words.insert(words.end(), {"--specialise", file.parent_path().filename()});
    return words;
  }

  BuiltProgram program() const {
    const auto fail = [](const std::string& cause, std::string_view details, int status) {
      return Error(cause + (details.empty() ? "" : "\n") + std::string(details), status);
    };
    if (!journal_.finished)
      throw fail("the runtime " + result_.describe(), trim(result_.err), exit_cannot_run);
    if (const auto& failure = journal_.failure)
      throw fail(failure->cause, failure->details, failure->status);
    BuiltProgram program{.facts = build_facts_from_json(read("facts.json")),
                         .log = read("build.log")};
    if (!program.facts.source.empty())
      program.source = source_info_from_json(read("source.json"));
    if (fs::exists(folder_.path() / "program.bin"))
      program.binary = read("program.bin");
    return program;
  }

private:
  fs::path cache() const { return folder_.path() / "cache"; }
  std::string read(const char* name) const {
    return read_bytes(folder_.path() / name, max_binary_bytes);
  }

  TemporaryFolder folder_;
  ProcessResult result_;
  Journal journal_;
};

// A kernel that crashes or never ends is one whose code people want to see.
BuiltProgram build_for_device(const DumpRequest& request, const Environment& environment) {
  const BuilderRun first(request, environment, {});
  if (!first.died_in_launch())
    return first.program();
  std::vector<std::string> words = first.specialisations();
  words.emplace_back("--no-launch");
  BuiltProgram program = BuilderRun(request, environment, words).program();
  program.facts.notes.push_back(first.launch_note());
  return program;
}

} // namespace

std::vector<BuiltProgram> build_for_devices(const DumpRequest& request) {
  Environment environment = request.device.environment();
  std::vector<BuiltProgram> programs = {build_for_device(request, environment)};
  if (programs[0].binary.empty()) // It was only loaded.
    return programs;
  for (const std::string& index : std::vector(programs[0].facts.other_devices)) {
    environment["CLDBG_DEVICE"] = index;
    programs.push_back(build_for_device(request, environment));
  }
  return programs;
}

} // namespace cldbg
