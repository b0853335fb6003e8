#include "lib/debug/skeleton/macros.hpp"

#include "lib/opencl/clc/builtins.hpp"
#include "lib/opencl/clc/macros.hpp"

#include <algorithm>
#include <cctype>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <set>

namespace cldbg::skeleton {
namespace {

using Macros = std::map<std::string, std::string>; // By their names.

bool has_only(std::string_view text, std::string_view signs) {
  return !text.empty() && std::ranges::all_of(text, [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) || signs.find(letter) != signs.npos;
  });
}

void add_call(Macros& macros, const std::string& name) {
  if (has_only(name, "_"))
    macros[name] = name + "(...) $_cl(\"" + name + "\", ## __VA_ARGS__)[0]";
}

void forbid_casts_to(Macros& macros, const std::string& type) {
  if (has_only(type, "_"))
    macros[type] = type + " ($_cl_no_cast(), *(" + type + "*)0)";
}

// gdb's C would copy bits into a vector, and cut off a fraction before it makes a bool.
bool is_miscast(clc::Type type) {
  return type.is_vector() || type.is_bool();
}

// A macro would replace these too.
std::set<std::string> variables_and_members(const recording::Index& index) {
  std::set<std::string> names;
  for (const recording::Region& region : index.regions)
    names.insert(region.name);
  for (const recording::DeclaredType& type : index.declared_types)
    for (const recording::DeclaredType::Member& member : type.members)
      names.insert(member.name);
  return names;
}

std::set<recording::Id> miscast_typedefs(const recording::Index& index) {
  using Kind = recording::DeclaredType::Kind;
  std::set<recording::Id> found;
  std::vector<clc::Type> meant; // For each type so far. Any that is not built in counts as int.
  for (const recording::DeclaredType& type : index.declared_types) {
    const bool is_renaming =
        type.kind == Kind::alias || type.kind == Kind::constant || type.kind == Kind::changing;
    meant.push_back(type.kind == Kind::built_in ? clc::find_type(type.name).value_or(clc::int_type)
                    : is_renaming               ? meant[type.target]
                                                : clc::int_type);
    if (type.kind == Kind::alias && is_miscast(meant.back()))
      found.insert(meant.size() - 1);
  }
  return found;
}

void add_typedefs(Macros& macros, const recording::Index& index) {
  const std::set<recording::Id> unguarded = unguarded_typedefs(index);
  for (const recording::Id id : miscast_typedefs(index))
    if (!unguarded.contains(id))
      forbid_casts_to(macros, index.declared_types[id].name);
}

// An enumerator is an int, but gdb gives it the enum's type, which is mostly unsigned.
void add_enumerators(Macros& macros, const recording::Index& index) {
  std::set<std::string> small, taken;
  for (const recording::Region& region : index.regions)
    taken.insert(region.name);
  for (const recording::Function& function : index.functions)
    taken.insert(function.name);
  for (const recording::DeclaredType& type : index.declared_types) {
    taken.insert(type.name);
    const bool is_enum = type.kind == recording::DeclaredType::Kind::enumeration;
    for (const recording::DeclaredType::Member& member : type.members)
      (is_enum && member.value <= INT32_MAX ? small : taken).insert(member.name);
  }
  for (const std::string& name : small)
    if (!taken.contains(name) && has_only(name, "_"))
      macros[name] = fmt::format("{0} ((int){0})", name);
}

void add_built_ins(Macros& macros) {
  for (const clc::Builtin& builtin : clc::builtins())
    add_call(macros, builtin.name);
  for (const char* asked :
       {"global_id", "local_id", "group_id", "global_size", "local_size", "enqueued_local_size",
        "num_groups", "global_offset", "work_dim", "global_linear_id", "local_linear_id",
        "sub_group_id", "sub_group_local_id", "sub_group_size", "max_sub_group_size",
        "num_sub_groups"})
    add_call(macros, std::string("get_") + asked);
  for (const clc::Type type : clc::all_types({.fp16 = true, .fp64 = true})) {
    if (is_miscast(type))
      forbid_casts_to(macros, type.name());
    add_call(macros, "as_" + type.name());
    for (const char* limits : {"", "_sat"})
      for (const char* rounding : {"", "_rte", "_rtz", "_rtp", "_rtn"})
        add_call(macros, "convert_" + type.name() + limits + rounding);
  }
  for (const int width : clc::vector_widths)
    add_call(macros, "vload" + std::to_string(width));
  for (const auto& [name, body] : clc::standard_macros())
    macros[name] = name + " $_cl_macro(\"" + name + "\")[0]";
  macros["sizeof"] = "sizeof (unsigned long)sizeof"; // gdb's is signed.
  macros["true"] = "true 1";
  macros["false"] = "false 0";
}

// gdb sees a macro on every line, so only one with one meaning in the whole program can be given.
// A recording may come from anywhere, and without "$" or a quote, a macro can call nothing of
// gdb's.
void add_own(Macros& macros, const recording::Index& index, const std::string& definitions) {
  constexpr std::string_view define = "#define ";
  const std::set<std::string> taken = variables_and_members(index);
  std::set<std::string> defined;

  const auto tables = nlohmann::json::parse(definitions, nullptr, false);
  if (!tables.is_object())
    return;
  for (const auto& change : tables.value("directives", nlohmann::json::array())) {
    if (!change.is_array() || change.size() != 2 || !change[0].is_string() ||
        !change[1].is_string())
      continue;
    const std::string name = change[0], directive = change[1];
    if (directive.empty() && !defined.contains(name))
      continue; // It was none of the program's so far.
    macros.erase(name);
    if (defined.insert(name).second && !taken.contains(name) && directive.starts_with(define) &&
        has_only(directive.substr(1), "_ +-*/%<>=!&|^~?:.,()[]#"))
      macros[name] = directive.substr(define.size()) + " ";
  }
}

} // namespace

std::set<recording::Id> unguarded_typedefs(const recording::Index& index) {
  std::set<recording::Id> typedefs = miscast_typedefs(index);
  std::set<std::string> taken = variables_and_members(index);
  for (const recording::Function& function : index.functions)
    taken.insert(function.name);
  for (recording::Id id = 0; id < index.declared_types.size(); ++id)
    if (!typedefs.contains(id))
      taken.insert(index.declared_types[id].name);
  std::erase_if(typedefs,
                [&](recording::Id id) { return !taken.contains(index.declared_types[id].name); });
  return typedefs;
}

std::vector<std::string> macros_of(const recording::Index& index, const std::string& definitions) {
  Macros macros;
  add_built_ins(macros);
  add_typedefs(macros, index);
  add_enumerators(macros, index);
  for (const recording::Function& function : index.functions)
    add_call(macros, function.name);
  add_own(macros, index, definitions);
  std::vector<std::string> list;
  for (const auto& [name, macro] : macros)
    list.push_back(macro);
  return list;
}

} // namespace cldbg::skeleton
