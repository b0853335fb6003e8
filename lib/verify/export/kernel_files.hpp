// A test's kernel, its headers and its host program.
#pragma once

#include "lib/opencl/toolchains/runtimes.hpp"
#include "lib/verify/export/bundle.hpp"
#include "lib/verify/export/host_program.hpp"

namespace cldbg::exported {

// Adds the kernel in FILE and its headers for the test NAME, and returns what its host program must
// do. The kernel is built on DEVICE, to learn its parameters. Throws Error.
HostRequest add_kernel_file(Bundle& bundle, const std::string& name,
                            const std::filesystem::path& file, const DeviceChoice& device);

// The same for the SOURCE of a testkernel(__global int *), which needs no device.
HostRequest add_test_kernel(Bundle& bundle, const std::string& name, const std::string& source,
                            std::size_t local_size);

// Adds NAME.c and the support files. Returns whether it checks all of the launches' expectations.
bool add_host_program(Bundle& bundle, const std::string& name, const HostRequest& request);

// The lines that a script with a kernel begins with.
constexpr std::string_view kernel_preamble =
    "source $srcdir/$subdir/cl-kernel.tcl\n\nstandard_testfile\n";

} // namespace cldbg::exported
