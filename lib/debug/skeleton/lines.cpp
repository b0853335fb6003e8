#include "lib/debug/skeleton/lines.hpp"

#include "lib/observe/recording/stops.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace cldbg::skeleton {
namespace {

using recording::DeclaredType;
using recording::Index;
using recording::Site;

// Whether the scope that ends with INNER is that of OUTER with further variables, which hide none.
bool extends_scope(const Index& index, Id inner, Id outer) {
  std::set<std::string_view> added, of_other_type; // "box box" leaves the size of a box as it is.
  for (; inner != outer; inner = index.regions[inner].outer) {
    if (inner == none)
      return false;
    const recording::Region& variable = index.regions[inner];
    added.insert(variable.name);
    if (variable.spelling != variable.name)
      of_other_type.insert(variable.name);
  }
  for (; outer != none && !added.empty(); outer = index.regions[outer].outer)
    if (added.contains(index.regions[outer].name))
      return false;
  const auto is_added = [&](const auto& it) { return added.contains(it.name); };
  const auto hides_variable = [&](const recording::Region& it) {
    return it.role == recording::Region::Role::program_variable && is_added(it);
  };
  const auto hides_type = [&](const DeclaredType& it) {
    return it.kind == DeclaredType::Kind::enumeration
               ? std::ranges::any_of(it.members, is_added)
               : it.kind == DeclaredType::Kind::alias && of_other_type.contains(it.name);
  };
  return added.empty() || (std::ranges::none_of(index.regions, hides_variable) &&
                           std::ranges::none_of(index.declared_types, hides_type));
}

std::vector<Id> types_of_blocks(const Index& index) {
  std::vector<Id> types;
  for (Id id = 0; id < index.declared_types.size(); ++id)
    if (index.declared_types[id].scope.end != 0)
      types.push_back(id);
  return types;
}

std::vector<Id> types_at(const Index& index, const Site& site, std::vector<Id> types) {
  std::erase_if(types,
                [&](Id id) { return !index.declared_types[id].scope.contains(site.place.offset); });
  return types;
}

// Returns whether the site has become part of the line.
bool join(const Index& index, Line& line, const Site& site) {
  const Site& first = index.sites[line.first_site];
  if (site.function != first.function || site.place.file != first.place.file ||
      site.place.line != first.place.line)
    return false;
  const bool is_call = site.kind == Site::Kind::call;
  Id innermost = site.innermost;
  // In "int x = f();", x is in scope at the call, but is of no interest yet.
  if (is_call && innermost != none && index.regions[innermost].place.offset > first.place.offset)
    innermost = index.regions[innermost].outer;
  if (extends_scope(index, innermost, line.innermost)) {
    line.innermost = innermost;
    return true;
  }
  return is_call || extends_scope(index, line.innermost, innermost);
}

// gdb moves a breakpoint on a line without a row down to the next row. So of the lines that mean a
// stop above them, only the last of a run needs a row, and those on which a call has one.
void add_aliases(const Index& index, const recording::Stops& stops, LineTable& table) {
  for (const Site& site : index.sites)
    for (const std::uint32_t line : std::set{site.place.line, site.last_line}) {
      const Id stop = stops.in_function(site.function, site.place.file, line);
      if (stop == none || index.sites[stop].place.line == line ||
          site.kind == Site::Kind::function_start || table.line_of_site[stop] == none)
        continue;
      std::vector<std::uint32_t>& aliases = table.lines[table.line_of_site[stop]].aliases;
      if (std::ranges::find(aliases, line) == aliases.end())
        aliases.push_back(line);
    }
}

} // namespace

LineTable make_line_table(const Index& index) {
  std::vector<Id> order(index.sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Id id) {
    return std::tuple(index.sites[id].function, index.sites[id].place.offset, id);
  });
  const recording::Stops stops(index);
  const std::vector<Id> inner_types = types_of_blocks(index);

  LineTable table{.line_of_site = std::vector<Id>(index.sites.size(), none)};
  for (const Id id : order) {
    const Site& site = index.sites[id];
    const bool is_call = site.kind == Site::Kind::call;
    const Id stop = stops.in_function(site.function, site.place.file, site.place.line);
    // A call that precedes its line's stop gets no piece, or gdb would put the breakpoint there.
    const bool precedes_stop = stop != none && index.sites[stop].place.line == site.place.line &&
                               index.sites[stop].place.offset > site.place.offset;
    if (is_call ? precedes_stop : !index.is_stop(site))
      continue;
    const std::vector<Id> types = types_at(index, site, inner_types);
    const bool has_joined = id != stop && !table.lines.empty() &&
                            (is_call || types == table.lines.back().types) &&
                            join(index, table.lines.back(), site);
    if (!has_joined)
      table.lines.push_back({site.function, id, site.innermost, id == stop, types});
    if (Line& line = table.lines.back(); id != stop && !(is_call && has_joined))
      line.second_piece = std::max<std::size_t>(
          {line.second_piece.value_or(0), site.place.offset, std::max(site.loop.end, 1U) - 1});
    table.line_of_site[id] = table.lines.size() - 1;
  }
  add_aliases(index, stops, table);
  return table;
}

} // namespace cldbg::skeleton
