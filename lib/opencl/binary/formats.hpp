// The readers behind read_container.
#pragma once

#include "lib/opencl/binary/container.hpp"

namespace cldbg {

constexpr std::string_view pocl_magic("poclbin\0", 8);

// ".bc"; empty for a format that is no single file of code.
std::string_view format_extension(Format format);

Container read_pocl_archive(std::string_view bytes);

bool is_intel_container(std::string_view bytes);
Container read_intel_container(std::string_view bytes);

struct ElfSection {
  std::string_view name, content;
};

// Throws if a section lies outside the file. libelf cannot serve: it rejects Intel's container for
// its version fields, and passes over sections that were cut off. A big-endian file gives none.
std::vector<ElfSection> read_elf_sections(std::string_view bytes, const std::string& file);

// These throw if the lengths in the file do not add up to its size.
void check_bitcode(std::string_view bytes, const std::string& file);
void check_spirv(std::string_view bytes, const std::string& file);

} // namespace cldbg
