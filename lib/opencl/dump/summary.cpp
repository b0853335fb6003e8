#include "lib/opencl/dump/summary.hpp"

#include "lib/opencl/binary/debug_report.hpp"
#include "lib/opencl/dump/manifest.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

void add_to_list(std::string& list, const std::string& item, const char* separator = ", ") {
  list += (list.empty() ? "" : separator) + item;
}

std::string describe_kernel(const KernelFacts& kernel) {
  std::string arguments = kernel.arguments ? "" : "...";
  for (const KernelArgument& argument : kernel.arguments.value_or(std::vector<KernelArgument>())) {
    const std::string& qualifier =
        argument.access.empty() ? argument.address_space : argument.access;
    add_to_list(arguments, (qualifier == "private" ? "" : qualifier + " ") + argument.type + " " +
                               argument.name);
  }
  std::string facts;
  if (const auto& size = kernel.required_group_size)
    add_to_list(facts, "groups of " + format_sizes({size->begin(), size->end()}));
  else if (kernel.max_group_size)
    add_to_list(facts, fmt::format("groups of up to {}", *kernel.max_group_size));
  for (const auto& [name, bytes] : {std::pair("local memory", kernel.local_memory),
                                    {"private memory", kernel.private_memory},
                                    {"code", kernel.code_size}})
    if (bytes)
      add_to_list(facts, fmt::format("{} {} B", name, *bytes), "; ");
  return fmt::format("  kernel {}({})\n{}", kernel.name, arguments,
                     facts.empty() ? "" : "    " + facts + "\n");
}

std::string describe_object(const DumpedObject& object) {
  if (object.kernel.empty())
    return "every kernel, for any group size";
  return object.kernel + ", for " +
         (object.group_size.empty() ? "any group size"
                                    : "groups of " + format_sizes(object.group_size));
}

// Where launches have objects of their own, the others are of less interest.
bool is_shown(const DumpedObject& object, const DumpedDevice& device) {
  const auto is_launched = [](const DumpedObject& one) { return !one.launches.empty(); };
  return is_launched(object) ||
         std::none_of(device.objects.begin(), device.objects.end(), is_launched);
}

std::string describe_binary(const DumpedDevice& device, const Dump& dump, const fs::path& folder) {
  std::string text =
      fmt::format("{}: {}", (folder / device.binary).string(), format_phrase(device.format));
  if (!device.format_version.empty())
    text += ", version " + device.format_version;
  text += "\n";
  if (device.device)
    text += fmt::format("  device: {}\n", describe_device(*device.device));
  if (!dump.build.empty())
    text += fmt::format("  build: {}\n", dump.build);
  for (const KernelFacts& kernel : device.kernels)
    text += describe_kernel(kernel);
  for (const std::string& note : device.notes)
    text += "  note: " + note + "\n";

  for (const DumpedObject& object : device.objects) {
    if (!is_shown(object, device))
      continue;
    text += fmt::format("\n{}: {}\n", (folder / object.file).string(), describe_object(object));
    for (const std::size_t index : object.launches)
      text += dump.launches.size() == 1 ? "  The launch runs this object.\n"
                                        : fmt::format("  Launch {} of {} runs this object.\n",
                                                      index + 1, dump.launches.size());
    if (!object.listing.empty())
      text += fmt::format("  Disassembly: {}\n", (folder / object.listing).string());
    text += format_debug_info(object.debug);
  }
  return text;
}

} // namespace

std::string format_debug_report(const DumpedDevice& device) {
  std::string text;
  for (const DumpedObject& object : device.objects)
    text += fmt::format("{}{}: {}\n{}", text.empty() ? "" : "\n", object.file,
                        describe_object(object), format_debug_info(object.debug));
  return text;
}

std::string format_summary(const Dump& dump, const fs::path& folder) {
  std::string text;
  for (const DumpedDevice& device : dump.devices)
    text += describe_binary(device, dump, folder) + "\n";
  return text + fmt::format("{} lists all {} files.\n", (folder / manifest_name).string(),
                            dump.files.size());
}

} // namespace cldbg
