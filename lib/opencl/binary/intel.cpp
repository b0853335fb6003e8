// The container of Intel's CPU runtime: an ELF file of a private type, whose sections are files.
#include "lib/opencl/binary/byte_reader.hpp"
#include "lib/opencl/binary/formats.hpp"

#include <algorithm>
#include <elf.h>

namespace cldbg {
namespace {

constexpr std::string_view section_prefix = ".ocl.";

} // namespace

bool is_intel_container(std::string_view bytes) {
  constexpr std::size_t type_and_machine = 4;
  if (bytes.size() < EI_NIDENT + type_and_machine)
    return false;
  // Intel's GPU runtime uses the same private types, but not the host's machine.
  ByteReader header(bytes.substr(EI_NIDENT));
  const std::uint64_t type = header.number(2, "");
  const std::uint64_t machine = header.number(2, "");
  return type >= ET_LOPROC && (machine == EM_X86_64 || machine == EM_386);
}

Container read_intel_container(std::string_view bytes) {
  Container container{.format = Format::intel};
  std::uint64_t total = 0;
  for (const auto& [name, content] : read_elf_sections(bytes, "the container")) {
    if (!name.starts_with(section_prefix))
      continue;
    // Sections that overlap would be written out many times.
    if ((total += content.size()) > bytes.size())
      throw damaged("its sections overlap");
    const std::string part(name.substr(section_prefix.size()));
    if (part == "ver") {
      container.version = std::to_string(ByteReader(content).u32("the version"));
      continue;
    }
    const Format format = detect_format(content);
    if (part == "obj" && format != Format::elf)
      throw damaged("the section .ocl.obj is no ELF object");
    const std::string_view extension = format_extension(format);
    container.members.push_back(
        {"program" + (extension.empty() ? "." + part : std::string(extension)), content, format});
  }
  if (container.members.empty())
    throw damaged("the container holds no program");
  return container;
}

// The metadata is not documented. Each kernel's name is in it, as a C string after its size.
bool names_kernel(const Container& container, std::string_view function) {
  std::string record;
  for (int shift = 0; shift < 32; shift += 8)
    record += static_cast<char>((function.size() + 1) >> shift);
  record.append(function) += '\0';
  return container.format == Format::intel &&
         std::any_of(container.members.begin(), container.members.end(), [&](const Member& member) {
           return member.path == "program.meta" && member.content.find(record) != record.npos;
         });
}

} // namespace cldbg
