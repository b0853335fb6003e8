#include "runner/device/arguments.hpp"

#include "lib/base/support/text.hpp"

#include <algorithm>
#include <cassert>
#include <fmt/core.h>
#include <numeric>

namespace cldbg {
namespace {

void check_totals(const Device& device, const Kernel& kernel,
                  const std::vector<Argument>& arguments) {
  __uint128_t global_bytes = 0;
  __uint128_t local_bytes = kernel.local_bytes;
  for (const auto& argument : arguments)
    if (const auto* memory = std::get_if<NewMemory>(&argument))
      global_bytes += memory->content.bytes();
    else if (const auto* local = std::get_if<LocalMemory>(&argument))
      local_bytes += local->bytes;
  if (global_bytes > device.limits.memory_bytes)
    throw Error(fmt::format("the buffers' {} bytes exceed the device's memory, {} bytes",
                            global_bytes, device.limits.memory_bytes));
  if (local_bytes > device.limits.local_bytes)
    throw Error(fmt::format("{} bytes exceed the device's __local memory, {} bytes", local_bytes,
                            device.limits.local_bytes));
}

// The launch with an example in place of each value that VALUES lacks.
std::string working_command(const SourceFunction& signature, Launch launch, const Range& range,
                            const GivenValues& values, const std::string& file) {
  launch.kernel = signature.name;
  launch.global = range.global;
  launch.arguments.clear();
  launch.expectations.clear();
  launch.local = range.local;
  // The size of __local memory depends on the group's, so the runtime must not choose that.
  if (launch.local.empty() &&
      std::ranges::count(signature.parameters, AddressSpace::local, &SourceParameter::space) > 0) {
    launch.local.assign(range.global.size(), 1);
    launch.local[0] = std::gcd(range.global[0], 64);
  }
  for (std::size_t at = 0; at < values.size(); ++at) {
    const SourceParameter& parameter = signature.parameters[at];
    launch.arguments.push_back(
        {parameter.name.empty() ? std::to_string(at) : parameter.name,
         values[at].value_or(example_value(parameter, range.global, launch.local))});
  }
  return "cldbg run " + shell_quote(file) + " " + shell_join(launch_words(launch));
}

Shared<cl_sampler> create_sampler(const Device& device, const SamplerSettings& settings) {
  cl_int code = CL_SUCCESS;
  cl_sampler sampler = clCreateSampler(device.context.get(), settings.normalized,
                                       settings.addressing, settings.filter, &code);
  check(code, "clCreateSampler");
  return {sampler, clReleaseSampler};
}

} // namespace

std::vector<Argument> read_arguments(const Device& device, const Kernel& kernel,
                                     const Launch& launch, const Range& range,
                                     const KeptMemory& kept, const std::string& file) {
  const SourceFunction& signature = kernel.signature;
  if (!signature.parameters.empty() && signature.parameters[0].type.name.empty())
    throw Error(fmt::format("the runtime does not tell the arguments of {}; for a binary, run the "
                            "folder that 'cldbg dump BINARY --source KERNEL.cl -o DIR' makes",
                            signature.name));
  const auto check_fits = std::bind_front(Memory::check_fits, std::cref(device));
  auto [arguments, values, faults] =
      match_arguments(signature, launch.arguments, range.global, layouts_of(kept), check_fits);
  if (!faults.empty() && !kernel.source_error.empty())
    faults += "; cldbg cannot follow the source: " + kernel.source_error;
  if (!faults.empty())
    throw DetailedError(faults,
                        fmt::format("The kernel is\n  {}\nand this would launch it:\n  {}",
                                    format_signature(signature),
                                    working_command(signature, launch, range, values, file)));
  check_totals(device, kernel, arguments);
  return arguments;
}

Binding bind_arguments(const Device& device, const Kernel& kernel,
                       const std::vector<Argument>& arguments, const KeptMemory& kept) {
  const SourceFunction& signature = kernel.signature;
  assert(arguments.size() == signature.parameters.size());
  Binding binding = {memory_for(signature, arguments, kept, [&](auto& wanted, auto& parameter) {
    return std::make_shared<Memory>(device, wanted, parameter);
  })};
  for (cl_uint at = 0; at < arguments.size(); ++at) {
    const auto set = [&](std::size_t size, const void* value) {
      check(clSetKernelArg(kernel.handle.get(), at, size, value),
            "--arg " + signature.parameters[at].name + ": clSetKernelArg");
    };
    if (const auto* value = std::get_if<ByValue>(&arguments[at])) {
      set(value->bytes.size(), value->bytes.data());
    } else if (const auto* local = std::get_if<LocalMemory>(&arguments[at])) {
      set(local->bytes, nullptr);
    } else if (const auto* settings = std::get_if<SamplerSettings>(&arguments[at])) {
      cl_sampler sampler = binding.samplers.emplace_back(create_sampler(device, *settings)).get();
      set(sizeof(cl_sampler), &sampler);
    } else {
      cl_mem memory = binding.memory[at] ? binding.memory[at]->handle() : nullptr;
      set(sizeof(cl_mem), &memory);
    }
  }
  return binding;
}

} // namespace cldbg
