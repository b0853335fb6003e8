#include "lib/opencl/binary/object_file.hpp"

#include "lib/opencl/binary/byte_reader.hpp"
#include "lib/opencl/binary/dwarf_module.hpp"
#include "lib/opencl/binary/dwarf_types.hpp"

#include <dwarf.h>
#include <optional>

namespace cldbg {
namespace {

namespace fs = std::filesystem;

constexpr int max_scope_depth = 1000;

bool has_flag(Dwarf_Die* entry, unsigned name) {
  Dwarf_Attribute attribute;
  bool value = false;
  return dwarf_formflag(dwarf_attr_integrate(entry, name, &attribute), &value) == 0 && value;
}

Location location_of(Dwarf_Die* variable) {
  if (dwarf_hasattr_integrate(variable, DW_AT_const_value))
    return Location::constant;
  Dwarf_Attribute attribute;
  if (!dwarf_attr(variable, DW_AT_location, &attribute))
    return Location::none;
  Dwarf_Block expression;
  if (dwarf_formblock(&attribute, &expression) != 0)
    return Location::partly; // A list of places, each for some addresses.
  return expression.length > 0 ? Location::everywhere : Location::none;
}

class VariableCollector {
public:
  // An inlined function is described once in the abstract, and again wherever it has code.
  void walk(Dwarf_Die* scope, const std::string& function, bool is_abstract, int depth) {
    if (depth > max_scope_depth)
      throw damaged("its debug information nests too deeply");
    for (Dwarf_Die entry : children_of(*scope)) {
      const int tag = dwarf_tag(&entry);
      if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
        walk(&entry, shown(entry_name(entry)), dwarf_hasattr(&entry, DW_AT_inline), depth + 1);
      else if (tag == DW_TAG_lexical_block)
        walk(&entry, function, is_abstract, depth + 1);
      else if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
        add(&entry, function, is_abstract);
    }
  }

  std::vector<DebugVariable> result() const {
    std::vector<DebugVariable> variables;
    for (const auto& [key, seen] : seen_) {
      const auto& [function, line, name] = key;
      variables.push_back(
          {function, name, line, seen.type, seen.location.value_or(Location::none)});
    }
    return variables;
  }

private:
  struct Seen {
    std::string type;
    std::optional<Location> location; // Over all copies of the code.
  };

  void add(Dwarf_Die* entry, const std::string& function, bool is_abstract) {
    const std::string name = shown(entry_name(*entry));
    // Intel's runtime marks the user's __local arrays as artificial too, so the name must tell.
    if (name.empty() || (has_flag(entry, DW_AT_artificial) && name.starts_with("__")))
      return;
    int line = 0;
    dwarf_decl_line(entry, &line);
    Seen& seen = seen_[{function, line, name}];
    if (seen.type.empty())
      seen.type = type_name_of(entry);
    const Location here = location_of(entry);
    if (is_abstract && here == Location::none)
      return;
    seen.location = seen.location.value_or(here) == here ? here : Location::partly;
  }

  std::map<std::tuple<std::string, std::size_t, std::string>, Seen> seen_;
};

DebugInfo read_debug_info(Dwfl_Module* module) {
  DebugInfo debug;
  Dwarf_Addr bias = 0;
  Dwarf* dwarf = dwfl_module_getdwarf(module, &bias);
  if (!dwarf)
    return debug;
  VariableCollector variables;
  Dwarf_CU* unit = nullptr;
  Dwarf_Die top;
  int status = 0;
  while ((status = dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &top, nullptr)) == 0) {
    if (!top.addr)
      throw damaged("its debug information has an unknown version");
    for (const StatementStart& start : statement_starts(&top))
      debug.lines[start.file].insert(start.line);
    variables.walk(&top, "", false, 0);
  }
  if (status < 0)
    throw dwarf_error();
  debug.variables = variables.result();
  return debug;
}

} // namespace

ObjectFile read_object_file(const fs::path& file) {
  const DwarfModule opened(file);
  Dwfl_Module* module = opened.get();
  ObjectFile object{.debug = read_debug_info(module)};
  for (int at = 0, count = dwfl_module_getsymtab(module); at < count; ++at) {
    GElf_Sym symbol;
    GElf_Addr address = 0;
    const char* name =
        dwfl_module_getsym_info(module, at, &symbol, &address, nullptr, nullptr, nullptr);
    if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
      object.function_sizes[shown(name)] = symbol.st_size;
  }
  return object;
}

} // namespace cldbg
