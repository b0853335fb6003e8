#include "runner/device/program_variables.hpp"

#include "lib/base/support/files.hpp"
#include "runner/device/memory.hpp"
#include "runner/device/query.hpp"
#include "runner/device/range.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

constexpr const char* copier_name = "__cldbg_copy_variables";

bool holds_pointer(const SourceType& type) {
  return type.kind == SourceType::Kind::pointer || std::ranges::any_of(type.parts, holds_pointer);
}

// BYTES go to the variables if LOADS, and the variables' bytes are returned.
std::string run_copier(const Device& device, const Shared<cl_program>& program, std::string bytes,
                       cl_int loads) {
  cl_int code = CL_SUCCESS;
  cl_kernel handle = clCreateKernel(program.get(), copier_name, &code);
  check(code, "clCreateKernel");
  const Kernel copier = {{handle, clReleaseKernel}};
  const Memory memory(device, {{builtin_element("uchar"), bytes.size(), [](auto, auto, char*) {}}},
                      {});
  memory.write([&](char* place) { std::ranges::copy(bytes, place); });
  cl_mem buffer = memory.handle();
  check(clSetKernelArg(handle, 0, sizeof(cl_mem), &buffer), "clSetKernelArg");
  check(clSetKernelArg(handle, 1, sizeof loads, &loads), "clSetKernelArg");
  run_kernel(device, copier, {{1}});
  memory.read([&](std::string_view now) { bytes = now; });
  return bytes;
}

} // namespace

ProgramVariables::ProgramVariables(const recording::Program& program) {
  for (recording::Id id = 0; id < program.regions.size(); ++id) {
    const recording::Region& region = program.regions[id];
    const std::string own_qualifiers = region.spelling.substr(region.spelling.rfind('*') + 1);
    if (region.space != AddressSpace::global || region.is_unused || region.size == 0 ||
        (" " + own_qualifiers).find(" const ") != std::string::npos)
      continue;
    Variable& variable = variables_.emplace_back(Variable{id, region.name, size_, region.size});
    size_ += region.size;
    const char* obstacle = region.function != recording::none          ? "is static in a function"
                           : holds_pointer(program.types[region.type]) ? "holds a pointer"
                                                                       : nullptr;
    if (obstacle)
      variable.refusal =
          error_at(program.files[region.place.file].name, region.place.line,
                   fmt::format("cannot record what an earlier launch has left in '{}', which {}",
                               region.name, obstacle))
              .what();
  }
}

std::string ProgramVariables::copying_kernel() const {
  std::string text = fmt::format(
      "\n\n__kernel void {}(__global uchar* __cldbg_copy, int __cldbg_loads) {{\n", copier_name);
  for (const Variable& variable : variables_) {
    if (!variable.refusal.empty())
      throw Error(variable.refusal);
    text +=
        fmt::format("  for (ulong __cldbg_at = 0; __cldbg_at < {2}; ++__cldbg_at)\n"
                    "    if (__cldbg_loads)\n"
                    "      ((__global uchar*)&{0})[__cldbg_at] = __cldbg_copy[{1} + __cldbg_at];\n"
                    "    else\n"
                    "      __cldbg_copy[{1} + __cldbg_at] = ((__global uchar*)&{0})[__cldbg_at];\n",
                    variable.name, variable.offset, variable.size);
  }
  return text + "}\n";
}

void ProgramVariables::save(const Device& device, const Shared<cl_program>& program) {
  saved_ = run_copier(device, program, std::string(size_, '\0'), 0);
}

void ProgramVariables::load(const Device& device, const Shared<cl_program>& program) const {
  run_copier(device, program, saved_, 1);
}

void ProgramVariables::keep_in(recording::Program& program) const {
  for (std::size_t at = 0; are_saved() && at < variables_.size(); ++at)
    program.regions[variables_[at].region].first_contents =
        saved_.substr(variables_[at].offset, variables_[at].size);
}

} // namespace cldbg
