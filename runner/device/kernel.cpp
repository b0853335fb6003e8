#include "runner/device/kernel.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/launch/element.hpp"
#include "runner/device/query.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace cldbg {
namespace {

using Kind = SourceType::Kind;

std::string choose_kernel(const DeviceProgram& program, const std::string& wanted) {
  const std::string list =
      query_text(clGetProgramInfo, program.handle.get(), CL_PROGRAM_KERNEL_NAMES);
  if (list.empty())
    throw Error("the file has no __kernel function");
  auto names = split(list, ';');
  std::erase_if(names, [](std::string_view name) { return name.starts_with("__cldbg_"); });
  if (wanted.empty() && names.size() == 1)
    return std::string(names[0]);
  const std::string name = wanted.empty() ? default_kernel : wanted;
  if (std::ranges::count(names, name) > 0)
    return name;
  // PoCL also renames a kernel that is called "dot" or "normalize".
  for (const auto renamed : names)
    if (renamed.starts_with('_') && renamed.ends_with("_" + name))
      return std::string(renamed);
  std::string choices;
  for (const auto choice : names)
    choices.append(choices.empty() ? "" : ", ").append(choice);
  throw Error(wanted.empty() ? "choose a kernel with --kernel: " + choices
                             : fmt::format("there is no kernel '{}', only {}", wanted, choices));
}

SourceType type_named(const std::string& name, bool is_image) {
  if (const auto builtin = builtin_type(name))
    return *builtin;
  if (is_image && name.starts_with("image") && name.ends_with("_t"))
    return {Kind::image, name};
  return {name == "sampler_t" ? Kind::sampler : Kind::other, name};
}

// What the runtime tells. A typedef or a struct has only its name.
SourceParameter ask_runtime(cl_kernel kernel, cl_uint index) {
  const auto text = [&](cl_uint key) { return query_text(clGetKernelArgInfo, kernel, index, key); };
  const auto number = [&](cl_uint key) {
    return query_value<cl_uint>(clGetKernelArgInfo, kernel, index, key);
  };
  SourceParameter parameter;
  parameter.name = text(CL_KERNEL_ARG_NAME);
  const std::string spelling = text(CL_KERNEL_ARG_TYPE_NAME);
  const bool is_image = number(CL_KERNEL_ARG_ACCESS_QUALIFIER) != CL_KERNEL_ARG_ACCESS_NONE;
  parameter.type = type_named(
      std::string(trim(spelling.substr(0, spelling.size() - spelling.ends_with('*')))), is_image);
  parameter.is_const =
      query_value<cl_bitfield>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER) &
      CL_KERNEL_ARG_TYPE_CONST;
  std::string qualifiers = parameter.is_const ? "const " : "";
  switch (is_image ? 0 : number(CL_KERNEL_ARG_ADDRESS_QUALIFIER)) {
  case CL_KERNEL_ARG_ADDRESS_GLOBAL:
    parameter.space = AddressSpace::global;
    qualifiers = "__global " + qualifiers;
    break;
  case CL_KERNEL_ARG_ADDRESS_CONSTANT:
    parameter.space = AddressSpace::constant;
    qualifiers = "__constant ";
    break;
  case CL_KERNEL_ARG_ADDRESS_LOCAL:
    parameter.space = AddressSpace::local;
    qualifiers = "__local " + qualifiers;
  }
  parameter.is_pointer = parameter.space != AddressSpace::private_memory;
  parameter.spelling = qualifiers + parameter.type.name + (parameter.is_pointer ? " *" : "");
  return parameter;
}

bool has_known_type(const SourceParameter& parameter) {
  return parameter.type.kind != Kind::other || parameter.type.name == "void";
}

// A runtime that renames a kernel or a parameter, as PoCL does "distance", gives it a reserved
// name.
bool may_be_renamed(const std::string& name) {
  return name.starts_with('_');
}

bool is_resolved(const SourceParameter& parameter) {
  return has_known_type(parameter) && !may_be_renamed(parameter.name);
}

// A type that stays unknown is an error only for a value that needs it.
void resolve_from_source(const DeviceProgram& program, Kernel& kernel) {
  SourceInfo source;
  try {
    source = program.inspect();
  } catch (const Error& failure) {
    source.errors = {failure.what()};
  }
  if (!source.errors.empty())
    kernel.source_error = source.errors[0];
  SourceFunction& signature = kernel.signature;
  const SourceFunction* declared = source.find_function(signature.name);
  if (!declared || declared->parameters.size() != signature.parameters.size())
    return;
  signature.name = declared->name;
  for (std::size_t at = 0; at < signature.parameters.size(); ++at)
    if (program.inspection_decides || !is_resolved(signature.parameters[at]))
      signature.parameters[at] = declared->parameters[at];
}

} // namespace

Kernel create_kernel(const Device& device, const DeviceProgram& program, std::string name) {
  name = choose_kernel(program, name);
  cl_int code = CL_SUCCESS;
  cl_kernel handle = clCreateKernel(program.handle.get(), name.c_str(), &code);
  check(code, "clCreateKernel");
  Kernel kernel{{handle, clReleaseKernel}, name, {.name = name, .is_kernel = true}};

  const auto count = query_value<cl_uint>(clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS);
  for (cl_uint at = 0; at < count; ++at)
    kernel.signature.parameters.push_back(program.has_argument_info ? ask_runtime(handle, at)
                                                                    : SourceParameter());
  if (program.inspection_decides || may_be_renamed(name) ||
      !std::ranges::all_of(kernel.signature.parameters, is_resolved))
    resolve_from_source(program, kernel);

  const auto required = query_value<std::array<std::size_t, 3>>(
      clGetKernelWorkGroupInfo, handle, device.id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  if (required[0] != 0)
    kernel.required_group.assign(required.begin(), required.end());
  kernel.group_size = query_value<std::size_t>(clGetKernelWorkGroupInfo, handle, device.id,
                                               CL_KERNEL_WORK_GROUP_SIZE);
  kernel.local_bytes =
      query_value<cl_ulong>(clGetKernelWorkGroupInfo, handle, device.id, CL_KERNEL_LOCAL_MEM_SIZE);
  return kernel;
}

} // namespace cldbg
