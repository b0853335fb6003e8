#include "lib/observe/layer/launch_shape.hpp"

#include "lib/host/traits.h"
#include "lib/observe/check/checked_run.hpp"
#include "lib/observe/layer/image_queries.hpp"
#include "lib/opencl/launch/argument.hpp"
#include "lib/opencl/launch/groups.hpp"

#include <CL/cl_ext.h>
#include <algorithm>
#include <array>

namespace cldbg::layer {
namespace {

// The runtime's choice depends on the range, so it is asked once for each.
Sizes reported_group_size(const LaunchCall& call, const InstrumentedKernel& kernel) {
  struct Reporter {
    std::shared_ptr<_cl_kernel> kernel;
    std::map<Sizes, Sizes> answers;
  };
  static auto& reporters = immortal<std::map<std::pair<cl_context, cl_device_id>, Reporter>>();
  Reporter& reporter = reporters[{kernel.context(), kernel.device()}];
  Sizes& local = reporter.answers[Sizes(call.global, call.global + call.dimensions)];
  if (!local.empty())
    return local;
  if (!reporter.kernel)
    reporter.kernel = build_kernel(kernel.context(), kernel.device(), {group_reporter}, "report");
  cl_uint sizes[3] = {};
  const std::shared_ptr<_cl_mem> owner = new_buffer(kernel.context(), sizeof sizes);
  cl_mem buffer = owner.get();
  check(next.clSetKernelArg(reporter.kernel.get(), 0, sizeof(cl_mem), &buffer), "clSetKernelArg");
  const std::string action = "asking for the size of its groups";
  check(LaunchCall{call.queue, reporter.kernel.get(), call.dimensions, call.offset, call.global}
            .enqueue(),
        action);
  keep_order(call.queue);
  check(next.clEnqueueReadBuffer(call.queue, buffer, CL_TRUE, 0, sizeof sizes, sizes, 0, nullptr,
                                 nullptr),
        action);
  return local = Sizes(sizes, sizes + call.dimensions);
}

// lib/opencl/launch/groups.hpp has the rule.
Sizes chosen_group_size(const LaunchCall& call, const InstrumentedKernel& kernel) {
  if (!cldbg_device_has_extension(kernel.device(), "cl_khr_suggested_local_work_size"))
    return reported_group_size(call, kernel);
  const auto suggest = reinterpret_cast<decltype(&clGetKernelSuggestedLocalWorkSizeKHR)>(
      next.clGetExtensionFunctionAddressForPlatform(cldbg_device_platform(kernel.device(), nullptr),
                                                    "clGetKernelSuggestedLocalWorkSizeKHR"));
  Sizes local(call.dimensions);
  check(suggest(call.queue, call.kernel, call.dimensions, call.offset, call.global, local.data()),
        "clGetKernelSuggestedLocalWorkSizeKHR");
  return local;
}

void add_range(ShapedLaunch& launch, const LaunchCall& call, const InstrumentedKernel& kernel) {
  const auto sizes = [&call](const size_t* given) {
    return given ? Sizes(given, given + call.dimensions) : Sizes{};
  };
  checks::LaunchShape& shape = launch.shape;
  shape = {sizes(call.global), sizes(call.local), sizes(call.offset)};
  if (std::ranges::count(shape.local, 0) > 0)
    throw Error("the size of its groups is 0");
  if (call.local)
    return;
  const auto required =
      ask<std::array<std::size_t, 3>>(next.clGetKernelWorkGroupInfo, call.kernel, kernel.device(),
                                      CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  launch.requires_group = required[0] != 0;
  shape.local = launch.requires_group ? sizes(required.data()) : chosen_group_size(call, kernel);
}

checks::ArgumentShape& add_memory(ShapedLaunch& launch, const KnownMemory& memory) {
  launch.memory.push_back(memory);
  return launch.shape.arguments.emplace_back(
      checks::ArgumentShape{.bytes = memory.end - memory.begin,
                            .memory = memory.whole,
                            .offset = memory.begin,
                            .facts = memory.facts});
}

KnownMemory allocation_at(const void* pointer, const std::string& subject) {
  const std::optional<KnownMemory> known = shared_memory_at(pointer);
  if (!known)
    throw Error(subject + " points to memory that is not from clSVMAlloc, or has been freed");
  return *known;
}

// An image's cells stand for pixels, so one that lies in other memory cannot share that memory's.
void add_image(ShapedLaunch& launch, cl_mem image) {
  checks::ArgumentShape& argument = add_memory(launch, known_memory(image));
  argument = {.bytes = pixels_in(image),
              .memory = image,
              .facts = argument.facts,
              .image = shape_of(image).sizes};
  if (launch.memory.back().whole != image)
    argument.facts.unwritten.clear();
}

void add_argument(ShapedLaunch& launch, const SourceParameter& parameter,
                  const GivenArgument& given) {
  const SourceType::Kind kind = parameter.type.kind;
  if (given.shared && *given.shared) {
    const KnownMemory memory = allocation_at(*given.shared, "'" + parameter.name + "'");
    add_memory(launch, memory).start =
        static_cast<const char*>(*given.shared) - static_cast<const char*>(memory.whole);
  } else if (given.size == 0 && !given.shared) {
    throw Error("'" + parameter.name + "' is a pointer to unified or device memory");
  } else if (takes_memory(parameter) && given.handle<cl_mem>()) {
    if (kind == SourceType::Kind::image)
      add_image(launch, given.handle<cl_mem>());
    else
      add_memory(launch, known_memory(given.handle<cl_mem>()));
  } else if (kind == SourceType::Kind::sampler) {
    const SamplerSettings sampler = settings_of(given.handle<cl_sampler>());
    add_memory(launch, {}).sampler_note =
        checks::sampler_note(sampler.addressing == CL_ADDRESS_NONE, sampler.normalized);
  } else {
    add_memory(launch, {}).bytes = parameter.space == AddressSpace::local ? given.size : 0;
  }
}

// Whether two arguments have the same bytes, but not the same cells.
bool has_image_in_other_argument(const ShapedLaunch& launch, const SourceFunction& signature) {
  const std::vector<SourceParameter>& parameters = signature.parameters;
  for (std::size_t at = 0; at < parameters.size(); ++at)
    for (std::size_t other = 0; other < at; ++other) {
      const KnownMemory &first = launch.memory[at], &second = launch.memory[other];
      if (first.whole == second.whole && first.begin < second.end && second.begin < first.end &&
          launch.shape.arguments[at].memory != launch.shape.arguments[other].memory &&
          (may_write(parameters[at]) || may_write(parameters[other])))
        return true;
    }
  return false;
}

} // namespace

ShapedLaunch shape_launch(const LaunchCall& call, const ReplaySource& source,
                          const InstrumentedKernel& kernel) {
  const SourceFunction* signature = source.info.find_function(name_of(call.kernel));
  if (!signature)
    throw Error("cldbg does not find it in its program's source");
  GivenArguments given = given_arguments(call.kernel);
  if (!given.gap.empty())
    throw Error(given.gap);
  given.values.resize(signature->parameters.size());

  ShapedLaunch launch;
  add_range(launch, call, kernel);
  checks::LaunchShape& shape = launch.shape;
  add_device_limits(shape, next, kernel.device(), call.kernel);
  shape.is_simulated = cldbg_profile_traits(cldbg_device_profile(kernel.device()))->checks_bounds;
  for (std::size_t at = 0; at < given.values.size(); ++at)
    add_argument(launch, signature->parameters[at], given.values[at]);
  if (has_image_in_other_argument(launch, *signature))
    launch.gaps.push_back({checks::Kind::race, "an image shares its bytes with another argument"});
  for (const void* pointer : given.reachable)
    if (const KnownMemory memory = allocation_at(pointer, "a pointer of clSetKernelExecInfo");
        std::ranges::count(launch.memory, memory.whole, &KnownMemory::whole) == 0)
      add_memory(launch, memory);
  shape.reaches_any_memory =
      given.uses_shared_memory() &&
      ask<cl_bitfield>(next.clGetDeviceInfo, kernel.device(), CL_DEVICE_SVM_CAPABILITIES) &
          CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
  return launch;
}

} // namespace cldbg::layer
