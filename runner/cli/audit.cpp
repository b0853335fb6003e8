#include "lib/verify/audit/audit.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/process/interrupt.hpp"
#include "lib/base/process/pool.hpp"
#include "lib/opencl/toolchains/devices.hpp"
#include "lib/verify/audit/generated.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/schedule.hpp"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace cldbg {
namespace {

struct AuditOptions {
  audit::Settings settings;
  Matrix matrix;
  std::string output;
  unsigned long long jobs = available_cores();
  unsigned long long generated = 0;
  unsigned long long seed = 1;
  unsigned long long rounds = 1;
};

void add_audit_options(OptionParser& parser, AuditOptions& options) {
  audit::Settings& settings = options.settings;
  parser.option("path", "PATH", settings.paths,
                "Kernels, captures and folders (default: cldbg's ordinary kernels)");
  add_launch_options(parser, settings.launch);
  parser.flag("--optimised", settings.optimised, "Audit the optimised kernel");
  parser.number("--generate", options.generated, 1, audit::max_generated_programs,
                "Audit this many generated kernels, and shrink each new finding");
  parser.number("--seed", options.seed, 0, UINT32_MAX, "The first generated kernel (default: 1)");
  parser.option("--baseline", "FILE", settings.baseline,
                "Accept the findings in this file, and fail on anything worse");
  parser.flag("--update-baseline", settings.updates_baseline,
              "Write this run's findings to the file of --baseline");
  parser.number("--repeat", options.rounds, 1, 10000,
                "Audit each kernel this often, and name the checks whose verdict varies");
  parser.option("-o,--output", "DIR", options.output, "The result folder (default: cldbg-results)");
  parser.number("-j,--jobs", options.jobs, 1, 1024,
                "Audit this many kernels at once (default: all cores)");
  add_matrix_options(parser, options.matrix);
  parser.flag("-v,--verbose", settings.verbose, "Show every result that is not PASS");
  parser.forms({"[PATH]... [OPTION]...", "--generate N [--seed N] [OPTION]..."});
  parser.examples(
      "  cldbg audit\n"
      "  cldbg audit scale.cl --global 16 --local 4 --arg data=range:16\n"
      "  cldbg audit --runtime build/ocl-vendors --baseline accepted.txt\n"
      "  cldbg audit --generate 100 --seed 7\n"
      "  cldbg audit captured --optimised --gdb gdb-18.1 --runtime pocl --runtime intel");
}

bool is_installed_runtime(const std::string& name) {
  return std::ranges::count(installed_runtimes(), name, &Runtime::name) > 0;
}

// A runtime finds code in its cache by the source and its own version, so code from before it was
// rebuilt would pass for this run's. And other commands leave code there without the bitcode that
// names a stage. So audits have a part of the cache for each build of a runtime.
void use_own_kernel_cache(JobSettings& settings) {
  if (settings.kernel_cache.empty())
    return;
  try {
    const auto built =
        std::filesystem::last_write_time(describe_chosen_device(settings.environment).library);
    settings.kernel_cache /=
        fmt::format("audit-{:x}", static_cast<std::uint64_t>(built.time_since_epoch().count()));
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception&) {
    settings.kernel_cache.clear(); // If the runtime does not start, each job says why.
  }
}

// Sets HAS_RUN once the result folder holds this run.
int run_audits(const Words& words, AuditOptions& options, bool& has_run) {
  OptionParser parser("cldbg audit",
                      "Holds a debugger to what the device says each variable held at each line.");
  add_audit_options(parser, options);
  if (!parser.parse(words))
    return exit_ok;
  prefer_debuggable_device();
  audit::Settings& settings = options.settings;
  if (options.generated > 0 && !settings.paths.empty())
    throw Error("--generate makes its own kernels, so it takes no file");
  if (settings.updates_baseline && settings.baseline.empty())
    throw Error("--update-baseline needs --baseline FILE");
  // Cached code may be from before a change of the settings, or of any file in a developer's tree.
  options.matrix.cold = options.matrix.cold || !runtime_settings().empty() ||
                        !std::ranges::all_of(options.matrix.runtimes, is_installed_runtime);
  settings.failures = known::read_failures(options.matrix.known_failures);
  settings.pairs = make_pairs(options.matrix, settings.failures);
  for (PairSetup& pair : settings.pairs)
    use_own_kernel_cache(pair.settings);
  settings.parallel_jobs = options.jobs;
  settings.rounds = options.rounds;

  const InterruptGuard guard;
  const ResultFolder folder = claim_output(options.output);
  audit::GeneratedFiles generated;
  if (options.generated > 0)
    generated = audit::write_programs(folder, options.seed, options.generated);
  for (const auto& [file, seed] : generated)
    settings.paths.push_back(file);
  const Run run = audit::run_audit(settings, folder);
  has_run = true;
  if (!generated.empty() && !interrupted())
    audit::shrink_new_findings(settings, run, generated, folder);
  return finish_run(run, folder);
}

} // namespace

int audit_command(const Words& words) {
  AuditOptions options;
  bool has_run = false;
  try {
    return run_audits(words, options, has_run);
  } catch (const std::exception& failure) {
    if (!has_run)
      withdraw_results(options.output.empty() ? default_output : options.output, failure);
    throw;
  }
}

} // namespace cldbg
