#include "lib/opencl/dump/request.hpp"

#include "lib/base/process/interrupt.hpp"
#include "lib/opencl/binary/spirv.hpp"
#include "lib/opencl/dump/build.hpp"
#include "lib/opencl/dump/manifest.hpp"
#include "lib/opencl/dump/saved_program.hpp"
#include "lib/opencl/dump/specialisation.hpp"
#include "lib/opencl/dump/summary.hpp"
#include "lib/opencl/dump/unpack.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

// The source of a binary, whose runtime may be on another machine.
KnownSource read_without_runtime(const fs::path& given, const BuildSettings& build) {
  const fs::path file = fs::weakly_canonical(fs::absolute(given));
  const KernelFile text = {.source_path = file, .source = read_text(given)};
  KnownSource source = {file};
  try {
    source.info = view_without_runtime(text, build).info;
  } catch (const Error& failure) {
    source.info.errors = {failure.what()};
  }
  // Nothing has confirmed the parameters' types, and "cldbg run" would rely on them.
  if (!source.info.errors.empty())
    for (SourceFunction& function : source.info.functions)
      for (SourceParameter& parameter : function.parameters)
        parameter.type = {.name = parameter.type.name};
  return source;
}

class Dumper {
public:
  explicit Dumper(const DumpRequest& request)
      : request_(request), staging_(request.folder, request.replace) {}

  Dump make() {
    if (is_spirv_file(request_.input) && names_device())
      dump_module();
    else if (is_binary_file(request_.input))
      dump_binary();
    else
      dump_source();
    dump_.files = staging_.files();
    throw_if_interrupted();
    staging_.deliver(format_manifest(dump_));
    return std::move(dump_);
  }

private:
  void dump_source() {
    if (!request_.source.empty())
      throw Error("--source goes with a binary, and " + request_.input + " is not one");
    dump_.build = request_.debug ? "debug" : "optimised";
    for (const BuiltProgram& program : build_for_devices(request_)) {
      const KnownSource source{program.facts.source, program.source};
      add_built(program, &source);
    }
  }

  // No runtime sees the binary unless the user names one.
  void dump_binary() {
    if (request_.debug || request_.no_debug_info)
      throw Error("--debug and --no-debug-info choose how source is built, and " + request_.input +
                  " is a binary; SPIR-V is built if you name a device");
    const std::string binary = read_bytes(request_.input, max_binary_bytes);
    const Container container = read_container_in(request_.input, binary);
    const std::optional<KnownSource> source = given_source();
    BuildFacts facts = names_device() ? build_for_devices(request_)[0].facts : BuildFacts();
    if (!names_device() && request_.launch != Launch{.build = request_.launch.build})
      facts.launches = {launch_of_binary(container)};
    else if (!names_device())
      facts.launches = launches_beside(request_.input);
    if (container.format == Format::spirv)
      facts.notes.emplace_back("SPIR-V is not yet machine code; with --runtime or --device, the "
                               "dump has the code that the device makes of it");
    add_device(binary, facts, source ? &*source : nullptr);
  }

  // SPIR-V is compiled as source is.
  void dump_module() {
    const std::string bytes = read_bytes(request_.input, max_binary_bytes);
    const Container module = read_container_in(request_.input, bytes);
    const std::optional<KnownSource> source = given_source();
    dump_.build = request_.debug ? "debug" : "optimised";
    for (BuiltProgram& program : build_for_devices(request_)) {
      for (KernelFacts& kernel : program.facts.kernels)
        for (const KernelFacts& declared : module.kernels)
          if (declared.name == kernel.name)
            kernel.arguments = declared.arguments;
      add_built(program, source ? &*source : nullptr);
    }
    if (!source)
      dump_.signatures = read_spirv(bytes).declarations.functions;
  }

  bool names_device() const { return !request_.device.words().empty(); }

  std::optional<KnownSource> given_source() const {
    std::optional<KnownSource> source;
    if (!request_.source.empty())
      source = read_without_runtime(request_.source, request_.launch.build);
    return source;
  }

  void add_built(const BuiltProgram& program, const KnownSource* source) {
    staging_.add(next_folder() + "/build.log", "build-log", program.log);
    add_device(program.binary, program.facts, source).options = program.facts.options;
  }

  Launch launch_of_binary(const Container& container) const {
    Launch launch = request_.launch;
    launch.build = {};
    if (launch.kernel.empty() && !container.kernels.empty())
      launch.kernel = container.kernels.size() == 1 ? container.kernels[0].name : default_kernel;
    return launch;
  }

  std::string next_folder() const { return "device-" + std::to_string(dump_.devices.size()); }

  DumpedDevice& add_device(std::string_view binary, const BuildFacts& facts,
                           const KnownSource* source) {
    if (dump_.devices.empty())
      describe_program(facts, source);
    const std::string folder = next_folder();
    DumpedDevice device = unpack(binary, facts, source, folder);
    if (facts.device != DeviceName{})
      device.device = facts.device;
    device.notes.insert(device.notes.end(), facts.notes.begin(), facts.notes.end());
    if (source && !source->info.errors.empty())
      device.notes.push_back("cldbg cannot follow all of the source, so what it says of dropped "
                             "variables may be wrong: " +
                             source->info.errors[0]);
    assign_launches(device, dump_.launches);
    note_launches_without_code(device);
    if (!device.objects.empty())
      staging_.add(folder + "/debug-info.txt", "debug-report", format_debug_report(device));
    return dump_.devices.emplace_back(std::move(device));
  }

  DumpedDevice unpack(std::string_view binary, const BuildFacts& facts, const KnownSource* source,
                      const std::string& folder) {
    try {
      return unpack_binary(binary, facts.kernels, source, folder, staging_);
    } catch (const Interrupted&) {
      throw;
    } catch (const Error& failure) {
      throw Error(request_.input + ": " + failure.what());
    }
  }

  void describe_program(const BuildFacts& facts, const KnownSource* source) {
    dump_.settings = facts.settings;
    dump_.launches = facts.launches;
    for (Launch& launch : dump_.launches)
      anchor_paths(launch, fs::current_path());
    if (!source)
      return;
    dump_.source = source->file;
    dump_.source_sha256 = sha256_of(source->file);
    std::copy_if(source->info.functions.begin(), source->info.functions.end(),
                 std::back_inserter(dump_.signatures),
                 [](const SourceFunction& function) { return function.is_kernel; });
    // The binary knows a kernel only by the name that the runtime has given it.
    for (SourceFunction& kernel : dump_.signatures)
      for (const auto& [given, own] : source->info.user_names)
        if (kernel.name == own)
          kernel.name = given;
  }

  void note_launches_without_code(DumpedDevice& device) const {
    for (std::size_t index = 0; index < dump_.launches.size() && !device.objects.empty(); ++index) {
      const auto count = std::count_if(
          device.objects.begin(), device.objects.end(), [&](const DumpedObject& object) {
            return std::find(object.launches.begin(), object.launches.end(), index) !=
                   object.launches.end();
          });
      if (count != 1)
        device.notes.push_back(fmt::format(
            "{} for launch {} of {}{}",
            count == 0 ? "there is no object made" : "several objects may be the one", index + 1,
            dump_.launches.size(), dump_.launches[index].local.empty() ? "; give it --local" : ""));
    }
  }

  const DumpRequest& request_;
  const InterruptGuard guard_;
  Staging staging_;
  Dump dump_;
};

} // namespace

Dump make_dump(const DumpRequest& request) {
  if (fs::is_directory(request.input) && is_saved_program(request.input))
    throw Error(request.input + " is a dump already; name a kernel file or a binary");
  return Dumper(request).make();
}

} // namespace cldbg
