// The debug layer builds each program twice. The application's own is built as it asks, and answers
// its queries, so its logs and its caches of binaries never hold markers. Its kernels come from a
// copy with markers.
#pragma once

#include "lib/observe/layer/layer.hpp"

namespace cldbg::layer {

// Sends a message to lib/debug/gdb/cldbg_gdb/session.py, and returns its reply, if any.
std::string tell(const std::string& kind, const std::string& text);

// Null if the program has none.
std::shared_ptr<_cl_program> copy_of(cl_program program);

// Keeps the copy while the result exists: a kernel's program outlives the application's release.
std::shared_ptr<void> keep_copy_of(cl_program program);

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
void install_debug_arguments(cl_icd_dispatch& table);

} // namespace cldbg::layer
