#include "lib/debug/skeleton/elf.hpp"

#include <cstddef>
#include <elf.h>

namespace cldbg::skeleton {
namespace {

// What precedes the code. The dynamic loader wants a table of symbols, though it is empty.
struct FirstPage {
  Elf64_Ehdr header;
  Elf64_Phdr segments[4];
  Elf64_Dyn dynamic[6];
  Elf64_Sym symbols[1];
  Elf64_Word hash_table[4];
  char names[8];
};

FirstPage first_page(const ElfContents& contents) {
  constexpr Address dynamic = offsetof(FirstPage, dynamic);
  constexpr std::size_t dynamic_size = sizeof FirstPage::dynamic;
  const std::size_t code_size = contents.code.size();
  const bool is_library = contents.entry_point == 0;
  return {.header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
                                 EV_CURRENT},
                     .e_type = static_cast<Elf64_Half>(is_library ? ET_DYN : ET_EXEC),
                     .e_machine = EM_X86_64,
                     .e_version = EV_CURRENT,
                     .e_entry = contents.entry_point,
                     .e_phoff = offsetof(FirstPage, segments),
                     .e_ehsize = sizeof(Elf64_Ehdr),
                     .e_phentsize = sizeof(Elf64_Phdr),
                     .e_phnum = sizeof FirstPage::segments / sizeof(Elf64_Phdr),
                     .e_shentsize = sizeof(Elf64_Shdr)},
          .segments = {{PT_LOAD, PF_R | PF_W, 0, 0, 0, sizeof(FirstPage), sizeof(FirstPage),
                        code_address},
                       {PT_LOAD, PF_R | PF_X, code_address, code_address, code_address, code_size,
                        code_size, code_address},
                       {static_cast<Elf64_Word>(is_library ? PT_DYNAMIC : PT_NULL), PF_R | PF_W,
                        dynamic, dynamic, dynamic, dynamic_size, dynamic_size, alignof(Elf64_Dyn)},
                       {PT_GNU_STACK, PF_R | PF_W}},
          .dynamic = {{DT_HASH, {offsetof(FirstPage, hash_table)}},
                      {DT_SYMTAB, {offsetof(FirstPage, symbols)}},
                      {DT_SYMENT, {sizeof(Elf64_Sym)}},
                      {DT_STRTAB, {offsetof(FirstPage, names)}},
                      {DT_STRSZ, {sizeof FirstPage::names}}},
          .hash_table = {1, 1}}; // One empty bucket, and one chain.
}

} // namespace

std::string elf_file(const ElfContents& contents) {
  std::string file(code_address, '\0');
  std::string names(1, '\0'); // Of sections and of symbols. Both tables of names get them all.
  std::vector<Elf64_Shdr> sections(1);
  const auto add_name = [&](const std::string& name) -> Elf64_Word {
    names += name + '\0';
    return names.size() - name.size() - 1;
  };
  const auto add_section = [&](Elf64_Shdr header, const std::string& bytes) {
    header.sh_offset = file.size();
    header.sh_size = bytes.size();
    sections.push_back(header);
    file += bytes;
    file.append(-file.size() % alignof(Elf64_Shdr), '\0');
  };

  const Elf64_Section code_section = sections.size();
  add_section({add_name(".text"), SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, code_address},
              contents.code);
  for (const auto& [name, bytes] : contents.debug_sections)
    add_section({add_name(name), SHT_PROGBITS}, bytes);

  std::string symbols = bytes_of(Elf64_Sym{});
  for (const ElfContents::Symbol& it : contents.functions)
    symbols += bytes_of(Elf64_Sym{add_name(it.name), ELF64_ST_INFO(STB_LOCAL, STT_FUNC),
                                  STV_DEFAULT, code_section, it.address, it.size});
  const Elf64_Half names_section = sections.size() + 1;
  add_section({.sh_name = add_name(".symtab"),
               .sh_type = SHT_SYMTAB,
               .sh_link = names_section,
               .sh_info = static_cast<Elf64_Word>(contents.functions.size() + 1), // All are local.
               .sh_entsize = sizeof(Elf64_Sym)},
              symbols);

  const Elf64_Word own_names[] = {add_name(".strtab"), add_name(".shstrtab")};
  for (const Elf64_Word name : own_names)
    add_section({name, SHT_STRTAB}, names);

  FirstPage page = first_page(contents);
  page.header.e_shoff = file.size();
  page.header.e_shnum = sections.size();
  page.header.e_shstrndx = sections.size() - 1;
  for (const Elf64_Shdr& section : sections)
    file += bytes_of(section);
  return file.replace(0, sizeof page, bytes_of(page));
}

} // namespace cldbg::skeleton
