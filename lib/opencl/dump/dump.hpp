// A dump as data. manifest.hpp stores it, and docs/formats.md describes it.
#pragma once

#include "lib/opencl/binary/container.hpp"
#include "lib/opencl/binary/object_file.hpp"
#include "lib/opencl/launch/launch.hpp"
#include "lib/opencl/launch/outcome.hpp"
#include "lib/opencl/source/info.hpp"

namespace cldbg {

// What a runtime says about a program that it has built for one device.
struct BuildFacts {
  DeviceName device;
  std::string options;
  std::vector<KernelFacts> kernels;
  std::string source; // Absolute; empty if the program came from a binary.
  BuildSettings settings;
  // Those that were stated for this program, each with its kernel's name and its own arguments.
  std::vector<Launch> launches;
  std::vector<std::string> notes;
  // The platform's further devices that fit the user's choice, as values for CLDBG_DEVICE.
  std::vector<std::string> other_devices;
};

// Paths are relative to the dump's folder.
struct DumpedFile {
  std::string path;
  std::string kind; // A format's name, or what cldbg wrote: "disassembly", "build-log".
  std::uint64_t size = 0;
};

// An ELF object or a PTX module.
struct DumpedObject {
  std::string file;
  std::string listing;               // Empty if it could not be made.
  std::string kernel;                // Empty if it holds them all.
  Sizes group_size;                  // Empty if it serves every size.
  std::vector<std::size_t> launches; // Those that run its code, as indexes into Dump::launches.
  std::uint64_t code_size = 0;
  DebugInfo debug;
};

struct DumpedDevice {
  std::optional<DeviceName> device; // Unknown for a binary that was saved by another tool.
  std::optional<std::string> options;
  std::string binary;
  std::string binary_sha256;
  Format format = Format::unknown;
  std::string format_version;
  std::vector<KernelFacts> kernels;
  std::vector<DumpedObject> objects;
  std::vector<std::string> notes; // What is missing from the dump, and why.
};

struct Dump {
  std::string source; // Absolute. Empty for a binary without its source.
  std::string source_sha256;
  std::string build;      // "optimised" or "debug"; empty if unknown.
  BuildSettings settings; // As the user gave them. Macros need not reach a runtime as options.
  std::vector<Launch> launches;           // Only their words are stored.
  std::vector<SourceFunction> signatures; // The kernels, with only their names and parameters.
  std::vector<DumpedDevice> devices;
  std::vector<DumpedFile> files;
};

} // namespace cldbg
