#include "runner/device/checking.hpp"

#include "lib/observe/check/bitcode.hpp"
#include "lib/observe/check/passes.hpp"
#include "lib/observe/layer/capture_log.hpp"
#include "runner/device/query.hpp"
#include "runner/device/range.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

Shared<cl_program> with_adapted_bitcode(const Device& device, Shared<cl_program> program,
                                        const std::string& clang) {
  std::string bitcode(
      query_value<std::size_t>(clGetProgramInfo, program.get(), CL_PROGRAM_BINARY_SIZES), '\0');
  char* place = bitcode.data();
  check(clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, sizeof place, &place, nullptr),
        "clGetProgramInfo");
  const std::string rewritten = checks::adapted_bitcode(bitcode, clang);
  if (rewritten == bitcode)
    return program;
  const auto* start = reinterpret_cast<const unsigned char*>(rewritten.data());
  const std::size_t size = rewritten.size();
  cl_int code = CL_SUCCESS;
  cl_program handle =
      clCreateProgramWithBinary(device.context.get(), 1, &device.id, &size, &start, nullptr, &code);
  check(code, "Oclgrind cannot read the code of " + clang + ": clCreateProgramWithBinary");
  program.reset(handle, clReleaseProgram);
  check(clBuildProgram(handle, 1, &device.id, "", nullptr, nullptr), "clBuildProgram");
  return program;
}

// "cldbg run" has stated the size that its device chooses, if a device can run the launch. Left to
// itself, Oclgrind would make groups of one work-item, in which no barrier can be wrong.
Sizes usual_group_for(const Sizes& global) {
  std::size_t room = 64;
  Sizes local;
  for (const std::size_t size : global) {
    std::size_t part = std::min(size, room);
    while (size % part != 0)
      --part;
    local.push_back(part);
    room /= part;
  }
  return local;
}

// A debugger stops in the first launch that gets to the line. So a later launch is stated in full,
// to take the place of the earlier ones, unless it needs their buffers.
std::vector<std::string> words_to_debug(const Step& step, std::size_t number, Launch given,
                                        const Range& range) {
  const auto shares = [](const Assignment& it) { return it.value.starts_with("same:"); };
  if (number > 0 && std::ranges::none_of(step.launch.arguments, shares)) {
    given = step.launch;
    given.kernel = step.outcome.kernel;
    given.global = range.global;
    given.local = range.local;
  }
  given.expectations.clear();
  given.tolerance = {};
  return launch_words(given);
}

} // namespace

void Checking::adapt(Program& program) {
  journal_.enter(checks::check_stage);
  if (!program.view)
    throw Error("--check needs the kernel's source");
  const SourceView view = program.view({"check", checks_uninitialised_ ? "uninitialised" : ""});
  program.handle = build_emitted(workload_.device, program, view.text);
  if (checks_uninitialised_)
    program.handle = with_adapted_bitcode(workload_.device, program.handle,
                                          checks::layout_from_json(view.index).clang);
  layouts_[program.handle.get()] = view.index;
}

void Checking::begin(Step& step, std::size_t number, const Program& program) const {
  // They were computed by another device, which may round otherwise.
  if (workload_.file.source.find(capture_remark) != std::string::npos &&
      std::erase_if(step.launch.expectations,
                    [](const Assignment& it) { return !it.from_command_line; }) > 0)
    step.outcome.notes.emplace_back("the captured results are not compared with Oclgrind's");
  Range range = settle_range(workload_.device, *step.kernel, step.launch, false);
  Launch given = given_;
  if (range.local.empty()) {
    range.local = step.launch.local = usual_group_for(range.global);
    if (number == 0)
      given.local = range.local;
  }
  const checks::LoggedLaunch launch = {.kernel = step.outcome.kernel,
                                       .number = number,
                                       .global = range.global,
                                       .local = range.local,
                                       .offset = range.offset,
                                       .words = words_to_debug(step, number, given, range)};
  fmt::print(stderr, "{}\n", checks::announcement_of(launch, layouts_.at(program.handle.get())));
}

} // namespace cldbg
