// Writes an ELF file for x86-64 that has code, needs nothing and exports nothing.
#pragma once

#include "lib/debug/skeleton/dwarf.hpp"

namespace cldbg::skeleton {

constexpr Address code_address = 0x1000;

struct ElfContents {
  struct Symbol {
    std::string name;
    Address address = 0, size = 0;
  };

  std::string code; // At code_address.
  // With an entry point it is a program, and without one a library that dlopen can load.
  Address entry_point = 0;
  std::vector<Symbol> functions;
  std::map<std::string, std::string> debug_sections;
};

std::string elf_file(const ElfContents& contents);

} // namespace cldbg::skeleton
