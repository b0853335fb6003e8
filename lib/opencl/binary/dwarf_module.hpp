// An ELF object opened with elfutils, and the plain parts of its DWARF.
#pragma once

#include "lib/base/support/error.hpp"

#include <elfutils/libdwfl.h>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

namespace cldbg {

// libdwfl applies relocations, without which the DWARF of Intel's objects is wrong.
class DwarfModule {
public:
  // Throws Error if elfutils cannot read the file.
  explicit DwarfModule(const std::filesystem::path& file);

  Dwfl_Module* get() const { return module_; }

private:
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
  Dwfl_Module* module_;
};

Error dwarf_error();

std::vector<Dwarf_Die> children_of(Dwarf_Die entry);
// Empty if it has none.
std::string_view entry_name(Dwarf_Die entry);
// Zero if it lacks the attribute.
Dwarf_Word number_in(Dwarf_Die entry, unsigned attribute);

// A row of the line table at which a debugger may put a breakpoint.
struct StatementStart {
  std::filesystem::path file;
  std::size_t line = 0;
  Dwarf_Addr address = 0;
};
std::vector<StatementStart> statement_starts(Dwarf_Die* unit);

} // namespace cldbg
