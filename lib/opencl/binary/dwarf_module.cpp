#include "lib/opencl/binary/dwarf_module.hpp"

#include "lib/opencl/binary/byte_reader.hpp"

#include <dwarf.h>

namespace cldbg {
namespace {

// The standard callback would look on the disk, and ask debuginfod servers.
int find_no_debug_file(Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*,
                       GElf_Word, char**) {
  return -1;
}

const Dwfl_Callbacks offline_callbacks = {.find_debuginfo = find_no_debug_file,
                                          .section_address = dwfl_offline_section_address};

} // namespace

DwarfModule::DwarfModule(const std::filesystem::path& file)
    : session_(dwfl_begin(&offline_callbacks), dwfl_end),
      module_(dwfl_report_offline(session_.get(), "", file.c_str(), -1)) {
  if (!module_ || dwfl_report_end(session_.get(), nullptr, nullptr) != 0)
    throw damaged(dwfl_errmsg(-1));
}

Error dwarf_error() {
  return damaged(std::string("its debug information: ") + dwarf_errmsg(-1));
}

std::vector<Dwarf_Die> children_of(Dwarf_Die entry) {
  std::vector<Dwarf_Die> children;
  int status = dwarf_child(&entry, &entry);
  for (; status == 0; status = dwarf_siblingof(&entry, &entry))
    children.push_back(entry);
  if (status < 0)
    throw dwarf_error();
  return children;
}

std::string_view entry_name(Dwarf_Die entry) {
  const char* name = dwarf_diename(&entry);
  return name ? name : "";
}

Dwarf_Word number_in(Dwarf_Die entry, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr_integrate(&entry, attribute, &found), &number);
  return number;
}

std::vector<StatementStart> statement_starts(Dwarf_Die* unit) {
  Dwarf_Lines* rows = nullptr;
  std::size_t count = 0;
  if (!dwarf_hasattr(unit, DW_AT_stmt_list))
    return {};
  if (dwarf_getsrclines(unit, &rows, &count) != 0)
    throw dwarf_error();
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
  std::vector<StatementStart> starts;
  for (std::size_t at = 0; at < count; ++at) {
    Dwarf_Line* row = dwarf_onesrcline(rows, at);
    bool starts_statement = false, ends_code = false;
    int line = 0;
    Dwarf_Addr address = 0;
    dwarf_lineaddr(row, &address);
    dwarf_linebeginstatement(row, &starts_statement);
    dwarf_lineendsequence(row, &ends_code);
    dwarf_lineno(row, &line);
    const char* file = dwarf_linesrc(row, nullptr, nullptr);
    if (file && line > 0 && starts_statement && !ends_code)
      starts.push_back({(std::filesystem::path(folder ? folder : "") / file).lexically_normal(),
                        static_cast<std::size_t>(line), address});
  }
  return starts;
}

} // namespace cldbg
