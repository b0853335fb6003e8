#include "lib/opencl/binary/container.hpp"

#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/host/cldbg_host.h"
#include "lib/opencl/binary/byte_reader.hpp"
#include "lib/opencl/binary/formats.hpp"
#include "lib/opencl/binary/ptx.hpp"
#include "lib/opencl/binary/spirv.hpp"

#include <algorithm>
#include <elf.h>
#include <set>

namespace cldbg {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t max_path_bytes = 1024;
constexpr std::size_t max_name_bytes = 230; // Leaves room for our suffixes within NAME_MAX.

struct FormatWords {
  std::string_view name, phrase, extension;
};

FormatWords words_for(Format format) {
  switch (format) {
  // clang-format off
  case Format::pocl: return {"pocl", "a PoCL archive"};
  case Format::intel: return {"intel-cpu", "a container of Intel's CPU runtime"};
  case Format::elf: return {"elf", "an ELF object", ".o"};
  case Format::bitcode: return {"llvm-bitcode", "LLVM bitcode", ".bc"};
  case Format::spirv: return {"spir-v", "a SPIR-V module", ".spv"};
  case Format::ptx: return {"ptx", "PTX", ".ptx"};
  default: return {"unknown", "in an unknown format"};
    // clang-format on
  }
}

// Two members may not have one name, and a file's name may not be a folder's too.
void check_names(const std::vector<Member>& members) {
  std::set<std::string> names;
  for (const Member& member : members)
    if (!names.insert(member.path + "/").second)
      throw damaged("two members are called '" + member.path + "'");
  const auto nested = std::adjacent_find(
      names.begin(), names.end(),
      [](const std::string& one, const std::string& next) { return next.starts_with(one); });
  if (nested != names.end())
    throw damaged("'" + *nested + "' is both a member and a folder");
}

void check_intact(const Member& member) {
  if (member.format == Format::elf)
    read_elf_sections(member.content, member.path);
  else if (member.format == Format::bitcode)
    check_bitcode(member.content, member.path);
  else if (member.format == Format::spirv)
    check_spirv(member.content, member.path);
}

Container read_bare(std::string_view bytes, Format format) {
  if (format == Format::ptx) // The runtime counts the final NUL of a C string.
    bytes = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
  Container container{.format = format};
  container.members.push_back({"program" + std::string(format_extension(format)), bytes, format});
  if (format == Format::ptx) {
    PtxModule module = read_ptx(bytes);
    container.version = std::move(module.version);
    container.kernels = std::move(module.kernels);
  } else if (format == Format::spirv) {
    SpirvModule module = read_spirv(bytes);
    container.version = std::move(module.version);
    container.kernels = std::move(module.kernels);
  }
  return container;
}

Container read_known(std::string_view bytes, Format format) {
  if (format == Format::pocl)
    return read_pocl_archive(bytes);
  return format == Format::intel ? read_intel_container(bytes) : read_bare(bytes, format);
}

} // namespace

std::string_view format_name(Format format) {
  return words_for(format).name;
}

std::string_view format_phrase(Format format) {
  return words_for(format).phrase;
}

std::string_view format_extension(Format format) {
  return words_for(format).extension;
}

Format detect_format(std::string_view bytes) {
  if (bytes.starts_with(pocl_magic))
    return Format::pocl;
  if (bytes.starts_with(ELFMAG))
    return is_intel_container(bytes) ? Format::intel : Format::elf;
  if (bytes.starts_with("BC\xc0\xde"))
    return Format::bitcode;
  if (bytes.starts_with("\x03\x02\x23\x07"sv))
    return Format::spirv;
  return is_ptx(bytes) ? Format::ptx : Format::unknown;
}

std::string address_space_name(std::uint32_t qualifier) {
  switch (qualifier) {
  // clang-format off
  case CL_KERNEL_ARG_ADDRESS_GLOBAL: return "global";
  case CL_KERNEL_ARG_ADDRESS_CONSTANT: return "constant";
  case CL_KERNEL_ARG_ADDRESS_LOCAL: return "local";
  case CL_KERNEL_ARG_ADDRESS_PRIVATE: return "private";
  default: return "";
    // clang-format on
  }
}

std::string access_name(std::uint32_t qualifier) {
  switch (qualifier) {
  // clang-format off
  case CL_KERNEL_ARG_ACCESS_READ_ONLY: return "read_only";
  case CL_KERNEL_ARG_ACCESS_WRITE_ONLY: return "write_only";
  case CL_KERNEL_ARG_ACCESS_READ_WRITE: return "read_write";
  default: return "";
    // clang-format on
  }
}

Container read_container(std::string_view bytes) {
  if (bytes.empty())
    throw Error("the file is empty");
  if (bytes.size() < pocl_magic.size() && pocl_magic.starts_with(bytes))
    throw damaged("it ends inside the header");
  const Format format = detect_format(bytes);
  if (format == Format::unknown)
    return {};
  Container container = read_known(bytes, format);
  for (const Member& member : container.members) {
    if (!is_safe_path(member.path))
      throw damaged("the member name '" + shown(member.path) + "' is not a safe file name");
    check_intact(member);
  }
  check_names(container.members);
  return container;
}

bool is_safe_path(std::string_view path) {
  if (path.size() > max_path_bytes || !is_printable(path) ||
      path.find_first_of("\t\n") != std::string_view::npos)
    return false;
  const auto parts = split(path, '/');
  return std::none_of(parts.begin(), parts.end(), [](std::string_view part) {
    return part.empty() || part == "." || part == ".." || part.size() > max_name_bytes;
  });
}

} // namespace cldbg
