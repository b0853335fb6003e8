// What clGetProgramInfo(CL_PROGRAM_BINARIES) returns, taken apart. No runtime is needed for it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg {

constexpr std::uintmax_t max_binary_bytes = std::uintmax_t{1} << 30;
constexpr std::size_t max_binary_entries = 100'000; // Members, kernels, or one kernel's arguments.

enum class Format { unknown, pocl, intel, elf, bitcode, spirv, ptx };

// "pocl", "llvm-bitcode": as manifests spell it.
std::string_view format_name(Format format);
// "a PoCL archive", for sentences.
std::string_view format_phrase(Format format);

// Judged by the first bytes only.
Format detect_format(std::string_view bytes);

using GroupSize = std::array<std::uint64_t, 3>;

struct KernelArgument {
  std::string name;
  std::string type;          // As the runtime spells it: "float4*".
  std::string address_space; // "global", "constant", "local" or "private".
  std::string access;        // Images only: "read_only", "write_only" or "read_write".
};

// The names of OpenCL's CL_KERNEL_ARG_ADDRESS_* and CL_KERNEL_ARG_ACCESS_* values, or "".
std::string address_space_name(std::uint32_t qualifier);
std::string access_name(std::uint32_t qualifier);

// What a binary or a runtime tells about a kernel. Each tells only a part.
struct KernelFacts {
  std::string name;
  std::optional<std::vector<KernelArgument>> arguments;
  std::optional<GroupSize> required_group_size;
  std::optional<std::uint64_t> max_group_size, preferred_group_multiple;
  std::optional<std::uint64_t> local_memory, private_memory, code_size; // Bytes.
};

// One file inside a container.
struct Member {
  std::string path; // Relative, and safe to create below a folder.
  std::string_view content;
  Format format = Format::unknown;
  std::string kernel; // Empty if it belongs to the whole program.
};

// A program's binary as a runtime gives it, taken apart into the files that it holds.
struct Container {
  Format format = Format::unknown;
  std::string version; // Of the format, where it states one.
  std::vector<Member> members;
  std::vector<KernelFacts> kernels;
};

// The members point into BYTES. A bare ELF, bitcode, SPIR-V or PTX file is its own only member; an
// unknown format, or an unknown version of one, has none. Throws Error if BYTES are damaged.
Container read_container(std::string_view bytes);

// Intel's container has no list of kernels that can be read without its runtime, but it can tell
// whether one of its object's functions is a kernel.
bool names_kernel(const Container& container, std::string_view function);

// Whether PATH, below a folder, names something inside that folder and can be shown on a terminal.
bool is_safe_path(std::string_view path);

} // namespace cldbg
