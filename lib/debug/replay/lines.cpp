#include "lib/debug/replay/lines.hpp"

#include "lib/observe/recording/stops.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace cldbg::replay {
namespace {

using recording::Program;
using recording::Site;

// Whether the scope that ends with INNER is that of OUTER with further variables, which hide none.
bool extends_scope(const Program& program, Id inner, Id outer) {
  std::set<std::string_view> added;
  for (; inner != outer; inner = program.regions[inner].outer) {
    if (inner == none)
      return false;
    added.insert(program.regions[inner].name);
  }
  for (; outer != none && !added.empty(); outer = program.regions[outer].outer)
    if (added.contains(program.regions[outer].name))
      return false;
  return added.empty() || std::ranges::none_of(program.regions, [&](const recording::Region& it) {
           return it.role == recording::Region::Role::program_variable && added.contains(it.name);
         });
}

// Returns whether the site has become part of the line.
bool join(const Program& program, Line& line, const Site& site) {
  const Site& first = program.sites[line.first_site];
  if (site.function != first.function || site.place.file != first.place.file ||
      site.place.line != first.place.line)
    return false;
  const bool is_call = site.kind == Site::Kind::call;
  Id innermost = site.innermost;
  // In "int x = f();", x is in scope at the call, but is of no interest yet.
  if (is_call && innermost != none && program.regions[innermost].place.offset > first.place.offset)
    innermost = program.regions[innermost].outer;
  if (extends_scope(program, innermost, line.innermost)) {
    line.innermost = innermost;
    return true;
  }
  return is_call || extends_scope(program, line.innermost, innermost);
}

// gdb moves a breakpoint on a line without a row down to the next row. So of the lines that mean a
// stop above them, only the last of a run needs a row, and those on which a call has one.
void add_aliases(const Program& program, const recording::Stops& stops, LineTable& table) {
  for (const Site& site : program.sites)
    for (const std::uint32_t line : std::set{site.place.line, site.last_line}) {
      const Id stop = stops.in_function(site.function, site.place.file, line);
      if (stop == none || program.sites[stop].place.line == line ||
          site.kind == Site::Kind::function_start || table.line_of_site[stop] == none)
        continue;
      std::vector<std::uint32_t>& aliases = table.lines[table.line_of_site[stop]].aliases;
      if (std::ranges::find(aliases, line) == aliases.end())
        aliases.push_back(line);
    }
}

} // namespace

LineTable make_line_table(const Program& program) {
  std::vector<Id> order(program.sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Id id) {
    return std::tuple(program.sites[id].function, program.sites[id].place.offset, id);
  });
  const recording::Stops stops(program);

  LineTable table{.line_of_site = std::vector<Id>(program.sites.size(), none)};
  for (const Id id : order) {
    const Site& site = program.sites[id];
    const bool is_call = site.kind == Site::Kind::call;
    const Id stop = stops.in_function(site.function, site.place.file, site.place.line);
    // A call that precedes its line's stop gets no piece, or gdb would put the breakpoint there.
    const bool precedes_stop = stop != none && program.sites[stop].place.line == site.place.line &&
                               program.sites[stop].place.offset > site.place.offset;
    if (is_call ? precedes_stop : !program.is_stop(site))
      continue;
    const bool has_joined =
        id != stop && !table.lines.empty() && join(program, table.lines.back(), site);
    if (!has_joined)
      table.lines.push_back({site.function, id, site.innermost, id == stop});
    if (Line& line = table.lines.back(); id != stop && !(is_call && has_joined))
      line.second_piece = std::max<std::size_t>(
          {line.second_piece.value_or(0), site.place.offset, std::max(site.loop.end, 1U) - 1});
    table.line_of_site[id] = table.lines.size() - 1;
  }
  add_aliases(program, stops, table);
  return table;
}

} // namespace cldbg::replay
