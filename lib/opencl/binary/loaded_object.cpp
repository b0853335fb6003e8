#include "lib/opencl/binary/loaded_object.hpp"

#include "lib/opencl/binary/byte_reader.hpp"
#include "lib/opencl/binary/dwarf_expression.hpp"
#include "lib/opencl/binary/dwarf_module.hpp"
#include "lib/opencl/binary/dwarf_types.hpp"

#include <algorithm>
#include <dwarf.h>

namespace cldbg {
namespace {

using Entries = std::vector<Dwarf_Die>;

Entries units_of(Dwfl_Module* module) {
  Entries units;
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias));)
    units.push_back(*unit);
  return units;
}

bool is_function(Dwarf_Die entry) {
  return dwarf_tag(&entry) == DW_TAG_subprogram || dwarf_tag(&entry) == DW_TAG_inlined_subroutine;
}

// The blocks and inlined calls that hold PC, their function and its unit, the innermost first.
Entries scopes_at(Dwfl_Module* module, Dwarf_Addr pc) {
  const auto holds_pc = [pc](Dwarf_Die entry) {
    return dwarf_tag(&entry) != DW_TAG_label && dwarf_haspc(&entry, pc) == 1;
  };
  Entries scopes;
  for (Entries choice = units_of(module);; choice = children_of(scopes.front())) {
    const auto found = std::ranges::find_if(choice, holds_pc);
    if (found == choice.end())
      return scopes;
    scopes.insert(scopes.begin(), *found);
  }
}

// PoCL may describe a parameter once more, as a variable. GDB then shows the variable.
std::optional<Dwarf_Die> variable_in(Dwarf_Die scope, std::string_view name) {
  for (const int tag : {DW_TAG_variable, DW_TAG_formal_parameter})
    for (Dwarf_Die entry : children_of(scope))
      if (dwarf_tag(&entry) == tag && entry_name(entry) == name)
        return entry;
  return std::nullopt;
}

// The variables of a function that another was inlined into cannot be named there.
std::optional<Dwarf_Die> look_up(const Entries& scopes, std::size_t frame, std::string_view name) {
  for (const Dwarf_Die& scope : scopes) {
    if (frame > 0) {
      frame -= is_function(scope) ? 1 : 0;
      continue;
    }
    if (const auto found = variable_in(scope, name))
      return found;
    if (is_function(scope))
      return variable_in(scopes.back(), name);
  }
  return std::nullopt;
}

void add_enumerators(Dwarf_Die top, std::map<std::string, std::int64_t>& enumerators) {
  for (Entries waiting = {top}; !waiting.empty();) {
    Dwarf_Die entry = waiting.back();
    waiting.pop_back();
    if (dwarf_tag(&entry) == DW_TAG_enumerator)
      enumerators.emplace(entry_name(entry), number_in(entry, DW_AT_const_value));
    std::ranges::copy(children_of(entry), std::back_inserter(waiting));
  }
}

std::uint64_t address_of_function(Dwfl_Module* module, std::string_view function) {
  for (int at = 0, count = dwfl_module_getsymtab(module); at < count; ++at) {
    GElf_Sym symbol;
    GElf_Addr address = 0;
    const char* name =
        dwfl_module_getsym_info(module, at, &symbol, &address, nullptr, nullptr, nullptr);
    if (name && name == function)
      return address;
  }
  throw damaged("it has no function " + shown(function));
}

} // namespace

LoadedObject::LoadedObject(const std::filesystem::path& file, const std::string& function,
                           std::uint64_t address)
    : module_(std::make_unique<DwarfModule>(file)) {
  Dwarf_Addr own_bias = 0;
  dwfl_module_getdwarf(module_->get(), &own_bias);
  bias_ = own_bias + address - address_of_function(module_->get(), function);
  for (Dwarf_Die unit : units_of(module_->get())) {
    add_enumerators(unit, enumerators_);
    for (const StatementStart& start : statement_starts(&unit))
      line_starts_[{start.file, start.line}].insert(start.address + bias_);
  }
}

LoadedObject::~LoadedObject() = default;

std::set<std::string> LoadedObject::source_files() const {
  std::set<std::string> files;
  for (const auto& [place, addresses] : line_starts_)
    files.insert(place.first);
  return files;
}

std::set<std::uint64_t> LoadedObject::addresses_of(const std::string& file,
                                                   std::size_t line) const {
  const auto found = line_starts_.find({file, line});
  return found != line_starts_.end() ? found->second : std::set<std::uint64_t>();
}

std::vector<DescribedFrame> LoadedObject::frames_at(std::uint64_t pc) const {
  Entries scopes = scopes_at(module_->get(), pc - bias_);
  int line = 0;
  if (!scopes.empty())
    dwarf_lineno(dwarf_getsrc_die(&scopes.back(), pc - bias_), &line);
  std::vector<DescribedFrame> frames;
  for (const Dwarf_Die& scope : scopes) {
    if (!is_function(scope))
      continue;
    frames.push_back({std::string(entry_name(scope)), static_cast<std::size_t>(line)});
    line = static_cast<int>(number_in(scope, DW_AT_call_line));
  }
  return frames;
}

std::optional<DescribedVariable> LoadedObject::find_variable(std::uint64_t pc, std::size_t frame,
                                                             const std::string& name) const {
  Entries scopes = scopes_at(module_->get(), pc - bias_);
  auto entry = look_up(scopes, frame, name);
  if (!entry || scopes.size() < 2)
    return std::nullopt;
  DescribedVariable variable{number_in(*entry, DW_AT_decl_line), type_name_of(&*entry),
                             type_layout_of(*entry)};
  variable.storage =
      storage_of(module_->get(), &*entry, variable.layout.size, &scopes.end()[-2], pc - bias_);
  return variable;
}

} // namespace cldbg
