#include "runner/device/builder.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/dump/manifest.hpp"
#include "lib/opencl/dump/specialisation.hpp"
#include "lib/opencl/launch/piglit.hpp"
#include "runner/device/query.hpp"
#include "runner/device/step.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <span>

namespace cldbg {
namespace {

// Nothing if the runtime has not kept the arguments' descriptions, as is usual for a binary.
std::optional<std::vector<KernelArgument>> arguments_of(cl_kernel kernel) {
  std::vector<KernelArgument> arguments;
  const auto count = query_value<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  for (cl_uint at = 0; at < count; ++at) {
    const auto text = [&](cl_uint key) { return query_text(clGetKernelArgInfo, kernel, at, key); };
    const auto code = [&](cl_uint key) {
      return query_value<cl_uint>(clGetKernelArgInfo, kernel, at, key);
    };
    arguments.push_back({text(CL_KERNEL_ARG_NAME), text(CL_KERNEL_ARG_TYPE_NAME),
                         address_space_name(code(CL_KERNEL_ARG_ADDRESS_QUALIFIER)),
                         access_name(code(CL_KERNEL_ARG_ACCESS_QUALIFIER))});
    if (arguments.back().type.empty())
      return std::nullopt;
  }
  return arguments;
}

KernelFacts facts_of(const Device& device, const Kernel& kernel) {
  cl_kernel handle = kernel.handle.get();
  KernelFacts facts{.name = kernel.symbol,
                    .arguments = arguments_of(handle),
                    .max_group_size = kernel.group_size,
                    .preferred_group_multiple =
                        query_value<std::size_t>(clGetKernelWorkGroupInfo, handle, device.id,
                                                 CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
                    .local_memory = kernel.local_bytes,
                    .private_memory = query_value<cl_ulong>(clGetKernelWorkGroupInfo, handle,
                                                            device.id, CL_KERNEL_PRIVATE_MEM_SIZE)};
  if (const Sizes& size = kernel.required_group; !size.empty())
    facts.required_group_size = {size[0], size[1], size[2]};
  return facts;
}

std::vector<std::string> other_devices(const Device& device) {
  cldbg_device_choice choice;
  std::vector<std::string> indexes;
  if (!cldbg_choice_from_environment(&choice, nullptr) || choice.device)
    return indexes;
  // The chosen device is the first that fits, and a platform's devices are counted in a row.
  for (;;) {
    const std::string index = std::to_string(indexes.size() + 1);
    choice.device = index.c_str();
    cl_device_id other = cldbg_choose_device(&choice, nullptr);
    if (!other ||
        cldbg_device_platform(other, nullptr) != cldbg_device_platform(device.id, nullptr))
      return indexes;
    indexes.push_back(index);
  }
}

// A dump holds one program, so of launches with different build options the first decides.
class Builder {
public:
  Builder(const Workload& workload, const RunOptions& options, StagedJournal& journal,
          const BuildRequest& request)
      : workload_(workload), device_(workload.device), options_(options), journal_(journal),
        request_(request) {}

  void build() {
    journal_.enter("build");
    launches_ = launches_to_run(workload_.file, options_.launch);
    std::erase_if(launches_, [&](const Launch& launch) {
      return launch.build_must_fail || !unmet_requirement(device_, launch).empty();
    });
    if (launches_.empty())
      throw Error(options_.file + ": none of its tests builds on this device");
    settings_ = with_language_version(launches_[0], device_.language);
    BuildSettings settings = settings_;
    // With a binary, -D and -I are for reading the file that "cldbg dump --source" names.
    if (workload_.saved)
      settings = {.options = is_compiled_here() ? settings_.options : ""};
    program_ = workload_.make_program(settings,
                                      {.debug = options_.debug, .debug_info = request_.debug_info});
    facts_ = {.device = device_.name,
              .options = program_.options,
              .settings = settings_,
              .other_devices = other_devices(device_)};
    if (!workload_.saved)
      facts_.source = fs::weakly_canonical(fs::absolute(workload_.file.source_path));
  }

  void describe() {
    if (!workload_.saved)
      inspect_once();
    const std::string names =
        query_text(clGetProgramInfo, program_.handle.get(), CL_PROGRAM_KERNEL_NAMES);
    if (names.empty())
      throw Error(options_.file + " has no __kernel function");
    for (const std::string_view name : split(names, ';'))
      facts_.kernels.push_back(
          facts_of(device_, create_kernel(device_, program_, std::string(name))));
    settle_launches();
    if (is_compiled_here() && device_.profile->compiles_at_launch)
      specialise();
    write("facts.json", build_facts_to_json(facts_));
    write("build.log", program_.log.empty() ? "" : program_.log + "\n");
    if (is_compiled_here())
      save_binary();
  }

private:
  bool is_compiled_here() const { return !workload_.saved || is_spirv_file(options_.file); }

  void write(const char* name, std::string_view content) const {
    write_file(fs::path(request_.folder) / name, content);
  }

  void inspect_once() {
    SourceInfo source;
    try {
      source = program_.inspect();
    } catch (const Error& failure) {
      source.errors = {failure.what()};
    }
    write("source.json", source_info_to_json(source));
    program_.inspect = [source] { return source; };
  }

  void settle_launches() {
    std::size_t left_out = 0;
    for (const Launch& launch : launches_) {
      const bool is_stated = launch != Launch{.kernel = launch.kernel, .build = launch.build};
      if (with_language_version(launch, device_.language) != settings_)
        ++left_out;
      else if (is_stated && !launch.only_builds && !launch.check_must_fail)
        steps_.push_back({launch, create_kernel(device_, program_, launch.kernel)});
      else if (!launch.kernel.empty() && !launch.only_builds)
        create_kernel(device_, program_, launch.kernel); // A misspelt name is still an error.
    }
    if (left_out > 0)
      facts_.notes.push_back(fmt::format("{} of the file's {} launches have other build options "
                                         "than the first, and are left out",
                                         left_out, launches_.size()));
    share_out_command_line(options_, steps_);
    for (Step& step : steps_) {
      step.launch.local = settle_range(device_, *step.kernel, step.launch, options_.debug).local;
      step.launch.kernel = step.kernel->symbol;
      step.launch.build = {};
      facts_.launches.push_back(step.launch);
    }
  }

  // This must happen in the process that built the program: PoCL 3.1 drops the debug information
  // of an optimised one when it reads it back from its cache.
  void specialise() {
    KeptMemory kept;
    for (Step& step : steps_) {
      const bool only_names_sizes = step.launch.arguments.empty() && !step.launch.local.empty();
      const bool has_run = !request_.no_launch && !only_names_sizes && launch(step, kept);
      if (!has_run && !step.launch.local.empty())
        request_specialisation(specialisation_name(step.launch));
    }
  }

  bool launch(Step& step, KeptMemory& kept) {
    journal_.enter("launch", step.launch.kernel);
    step.launch.expectations.clear();
    try {
      run_step(device_, options_, step, kept);
    } catch (const Error& failure) {
      facts_.notes.push_back("the launch of " + step.launch.kernel + " failed: " + failure.what());
    }
    journal_.enter("build");
    return !step.outcome.milliseconds.empty();
  }

  void save_binary() const {
    cldbg_error error;
    const std::unique_ptr<cldbg_binaries, void (*)(cldbg_binaries*)> binaries(
        cldbg_binaries_create(program_.handle.get(), &error), cldbg_binaries_destroy);
    if (!binaries)
      throw Error(error.message);
    for (const cldbg_binary& binary : std::span(binaries->items, binaries->count))
      if (binary.size > 0)
        return write("program.bin", {reinterpret_cast<const char*>(binary.bytes), binary.size});
    throw Error(describe_device(device_.name) + " gives no binary for this program");
  }

  const Workload& workload_;
  const Device& device_;
  const RunOptions& options_;
  StagedJournal& journal_;
  const BuildRequest& request_;
  std::vector<Launch> launches_;
  BuildSettings settings_;
  DeviceProgram program_;
  std::vector<Step> steps_;
  BuildFacts facts_;
};

} // namespace

void save_build(const Workload& workload, const RunOptions& options, StagedJournal& journal,
                const BuildRequest& request) {
  Builder builder(workload, options, journal, request);
  builder.build();
  builder.describe();
}

} // namespace cldbg
