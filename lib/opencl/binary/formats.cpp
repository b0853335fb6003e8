#include "lib/opencl/binary/formats.hpp"

#include "lib/opencl/binary/byte_reader.hpp"

#include <elf.h>

namespace cldbg {
namespace {

struct SectionHeader {
  std::uint32_t name = 0;
  std::string_view content;
};

// WORD is the size of an address: the 32-bit and 64-bit headers differ in nothing else.
SectionHeader read_section_header(ByteReader entry, std::size_t word, std::string_view bytes,
                                  const std::string& what) {
  const std::uint32_t name = entry.u32(what);
  const std::uint32_t type = entry.u32(what);
  entry.bytes(2 * word, what); // Flags and address.
  const std::uint64_t offset = entry.number(word, what);
  const std::uint64_t size = entry.number(word, what);
  return {name, type == SHT_NOBITS ? "" : slice(bytes, offset, size, what)};
}

} // namespace

std::vector<ElfSection> read_elf_sections(std::string_view bytes, const std::string& file) {
  const std::string what = "the ELF header of " + file;
  ByteReader header(bytes);
  const std::string_view identity = header.bytes(EI_NIDENT, what);
  if (identity[EI_DATA] == ELFDATA2MSB)
    return {};
  if (identity[EI_DATA] != ELFDATA2LSB ||
      (identity[EI_CLASS] != ELFCLASS32 && identity[EI_CLASS] != ELFCLASS64))
    throw damaged(what + " names no valid byte order and word size");
  const std::size_t word = identity[EI_CLASS] == ELFCLASS64 ? 8 : 4;
  header.bytes(8 + 2 * word, what); // Type, machine, version, entry point, program headers.
  const std::uint64_t table_offset = header.number(word, what);
  header.bytes(10, what); // Flags, this header's size, the program headers' size and number.
  const std::uint64_t entry_size = header.number(2, what);
  const std::uint64_t count = header.number(2, what);
  const std::uint64_t names_index = header.number(2, what);
  if (count == 0)
    return {};

  const std::string table_name = "the section table of " + file;
  const std::string section_name = "a section of " + file;
  ByteReader table(slice(bytes, table_offset, count * entry_size, table_name));
  std::vector<SectionHeader> headers;
  while (headers.size() < count)
    headers.push_back(read_section_header(ByteReader(table.bytes(entry_size, table_name)), word,
                                          bytes, section_name));
  if (names_index >= count)
    throw damaged(table_name + " has no names");

  const std::string_view names = headers[names_index].content;
  constexpr std::size_t longest_name = 1024;
  std::vector<ElfSection> sections;
  for (const SectionHeader& section : headers) {
    if (section.name > names.size())
      throw damaged(section_name + " has its name outside the table of names");
    const std::string_view name = names.substr(section.name, longest_name);
    sections.push_back({name.substr(0, name.find('\0')), section.content});
  }
  return sections;
}

// At the top level, bitcode is a row of blocks: a word that opens one, its length in words, and
// its content. Only zeros may follow.
void check_bitcode(std::string_view bytes, const std::string& file) {
  constexpr std::uint32_t enter_block = 1, module_block = 8;
  const std::string what = "a bitcode block of " + file;
  ByteReader reader(bytes.substr(4));
  bool has_module = false;
  while (bytes.find_first_not_of('\0', bytes.size() - reader.left()) != std::string_view::npos) {
    const std::uint32_t opening = reader.u32(what);
    if ((opening & 3) != enter_block)
      throw damaged(what + " has no valid start");
    has_module |= (opening >> 2 & 0xff) == module_block;
    reader.bytes(std::uint64_t{4} * reader.u32(what), what);
  }
  if (!has_module)
    throw damaged(file + " is bitcode without a module");
}

} // namespace cldbg
