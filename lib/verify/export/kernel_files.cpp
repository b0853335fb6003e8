#include "lib/verify/export/kernel_files.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/opencl/dump/build.hpp"
#include "lib/opencl/launch/element.hpp"
#include "lib/opencl/launch/kernel_file.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace cldbg::exported {
namespace {

bool lies_in(const fs::path& path, const fs::path& folder) {
  return *path.lexically_relative(folder).begin() != "..";
}

std::vector<fs::path> headers_of(const KernelFile& file, const BuildSettings& build) {
  std::vector<fs::path> headers;
  if (file.source.find("include") == file.source.npos)
    return headers;
  for (const std::string& header : view_without_runtime(file, build).included)
    headers.push_back(fs::weakly_canonical(header));
  return headers;
}

// The kernel and its headers keep their places relative to each other, below NAME-sources.
void add_sources(Bundle& bundle, const std::string& name, const KernelFile& file,
                 HostRequest& request) {
  const fs::path own_folder = fs::canonical(file.source_path).parent_path();
  std::vector<std::string>& folders = request.build.include_folders;
  folders.insert(folders.begin(), own_folder);
  const std::vector<fs::path> headers = headers_of(file, request.build);
  request.kernel = name + ".cl";
  if (headers.empty()) {
    folders.clear();
    return bundle.add(request.kernel, file.source);
  }

  fs::path root = own_folder;
  for (const fs::path& header : headers)
    while (!lies_in(header, root))
      root = root.parent_path();
  const auto place_of = [&](const fs::path& path) {
    return ((name + "-sources") / path.lexically_relative(root)).lexically_normal();
  };
  request.kernel = place_of(own_folder / request.kernel);
  bundle.add(request.kernel, file.source);
  for (const fs::path& header : headers)
    bundle.add(place_of(header), read_text(header));
  std::erase_if(folders, [&](const fs::path& each) { return !lies_in(fs::canonical(each), root); });
  for (std::string& folder : folders) {
    const std::string given = std::exchange(folder, place_of(fs::canonical(folder)));
    if (folder.find_first_of(" \t\n\"'\\*") != folder.npos)
      throw Error(fmt::format("{}: the include folder '{}' needs a name that can stand in a "
                              "runtime's build options",
                              request.file, given));
  }
}

const KernelFacts& kernel_of(const Launch& launch, const BuiltProgram& program) {
  const auto& kernels = program.facts.kernels;
  if (launch.kernel.empty() && kernels.size() == 1)
    return kernels[0];
  const std::string name = launch.kernel.empty() ? default_kernel : launch.kernel;
  const SourceFunction* wanted = program.source.find_function(name);
  for (const KernelFacts& kernel : kernels)
    if (wanted != nullptr && wanted == program.source.find_function(kernel.name))
      return kernel;
  throw Error("there is no kernel '" + name + "'");
}

// As under "cldbg test", groups have one work-item unless the launch or the kernel says otherwise.
SettledLaunch settle(Launch launch, const BuiltProgram& program) {
  const KernelFacts& kernel = kernel_of(launch, program);
  if (launch.global.empty())
    launch.global = {default_global_size};
  if (launch.local.empty()) {
    if (const auto& required = kernel.required_group_size)
      launch.local.assign(required->begin(), required->end());
    launch.local.resize(launch.global.size(), 1);
  }
  const SourceFunction* signature = program.source.find_function(kernel.name);
  if (signature == nullptr)
    throw Error("cldbg does not find the kernel '" + kernel.name + "' in the source");
  return {std::move(launch), *signature};
}

} // namespace

HostRequest add_kernel_file(Bundle& bundle, const std::string& name, const fs::path& file,
                            const DeviceChoice& device) {
  const KernelFile kernel_file = read_kernel_file(file);
  const std::vector<Launch> launches = launches_to_run(kernel_file, {});
  HostRequest request{.file = file, .build = launches[0].build};
  for (const Launch& launch : launches)
    if (launch.build != request.build || launch.is_piglit_test)
      throw error_at(file, launch.line,
                     "only launch lines with the same build options can be exported");
  const BuiltProgram program =
      build_for_devices({.input = file, .device = device, .debug = true}).at(0);
  if (!program.source.errors.empty())
    throw Error("cldbg cannot follow the source: " + program.source.errors[0]);
  for (const Launch& launch : launches)
    request.launches.push_back(settle(launch, program));
  add_sources(bundle, name, kernel_file, request);
  return request;
}

HostRequest add_test_kernel(Bundle& bundle, const std::string& name, const std::string& source,
                            std::size_t local_size) {
  SourceParameter data;
  data.name = "data";
  data.is_pointer = true;
  data.type = builtin_type("int").value();
  data.space = AddressSpace::global;
  bundle.add(name + ".cl", source);
  return {.kernel = name + ".cl",
          .launches = {{{.global = {default_global_size}, .local = {local_size}},
                        {.name = default_kernel, .parameters = {data}}}}};
}

bool add_host_program(Bundle& bundle, const std::string& name, const HostRequest& request) {
  const HostProgram program = write_host_program(request);
  bundle.add(name + ".c", program.text);
  bundle.add_support("cl-host.h");
  if (program.needs_extras)
    bundle.add_support("cl-extras.h");
  bundle.add_support("cl-kernel.tcl");
  return program.checks_all;
}

} // namespace cldbg::exported
