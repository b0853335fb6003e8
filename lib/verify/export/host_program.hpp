#pragma once

#include "lib/opencl/launch/launch.hpp"
#include "lib/opencl/source/info.hpp"

namespace cldbg::exported {

// A launch whose kernel, global size and group size are all stated.
struct SettledLaunch {
  Launch launch;
  SourceFunction signature;
};

struct HostRequest {
  std::string file;   // The user's, for messages.
  std::string kernel; // The source's path, from the folder of the exported files.
  BuildSettings build;
  bool is_optimised = false;
  std::vector<std::string> features; // Extensions, or "images".
  std::vector<SettledLaunch> launches;
};

struct HostProgram {
  std::string text;
  bool checks_all = true; // False if it leaves out an expectation that is not one of exact bytes.
  bool needs_extras = false; // Whether it includes cl-extras.h.
};

// A C program on top of cl-host.h that makes the launches. Throws Error with the file and line.
HostProgram write_host_program(const HostRequest& request);

} // namespace cldbg::exported
