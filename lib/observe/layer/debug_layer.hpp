// The debug layer builds each program twice. The application's own is built as it asks, and answers
// its queries, so its logs and its caches of binaries never hold markers. Its kernels come from a
// copy with markers.
#pragma once

#include "lib/observe/layer/launch_call.hpp"
#include "lib/opencl/source/view.hpp"

namespace cldbg::layer {

// Sends a message to lib/debug/gdb/cldbg_gdb/session.py, and returns its reply, if any.
std::string tell(const std::string& kind, const std::string& text);

// Null if the program has none.
std::shared_ptr<_cl_program> copy_of(cl_program program);

// What the application has compiled a program from.
struct ProgramSource {
  std::vector<Compilation> units;
  std::size_t variable_bytes = 0; // Of the private variables of all its functions.
};

// Null if a part of it came without source.
std::shared_ptr<const ProgramSource> sources_behind(cl_program program);

// Finds out what CALL would do without the debugger. It returns the size of the groups that the
// runtime would choose, or nothing where there is no choice. If a stack of STACK_BYTES would
// overflow, it says so and raises SIGSEGV.
Sizes rehearse(const LaunchCall& call, std::size_t stack_bytes);

// Keeps the copy while the result exists: a kernel's program outlives the application's release.
std::shared_ptr<void> keep_copy_of(cl_program program);

// The application's own kernel, for one that it was given in its place.
cl_kernel original_of(cl_kernel kernel);

// Whether it is a copy's kernel.
bool has_markers(cl_kernel kernel);

// While it exists, the debugger can read what memory KERNEL's arguments are.
class ShownArguments {
public:
  ShownArguments(cl_command_queue queue, cl_kernel kernel);
  ShownArguments(const ShownArguments&) = delete;
  ShownArguments& operator=(const ShownArguments&) = delete;
  ~ShownArguments();

private:
  std::string text_;
};

void install_debug_programs(cl_icd_dispatch& table);
void install_debug_kernels(cl_icd_dispatch& table);

} // namespace cldbg::layer
