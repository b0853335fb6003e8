#include "lib/debug/replay/lines.hpp"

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
  return true;
}

// For each function. At its closing brace, a user expects to see the variables of its body.
std::vector<Id> last_outermost_variables(const Program& program, const ProgramText& text) {
  std::vector<Id> last(program.functions.size(), none);
  for (Id id = 0; id < program.regions.size(); ++id)
    if (const auto& region = program.regions[id];
        region.function != none && text.is_in_outermost_block(region.place.offset))
      last[region.function] = id;
  return last;
}

// Returns whether the site, whose scope ends with INNERMOST, has become part of the line.
bool join(const Program& program, Line& line, const Site& site, Id innermost) {
  const Site& first = program.sites[line.first_site];
  if (site.function != first.function || site.place.file != first.place.file ||
      site.place.line != first.place.line)
    return false;
  const bool is_call = site.kind == Site::Kind::call;
  // In "int x = f();", x is in scope at the call, but is of no interest yet.
  if (is_call && innermost != none && program.regions[innermost].place.offset > first.place.offset)
    innermost = program.regions[innermost].outer;
  if (extends_scope(program, innermost, line.innermost)) {
    line.innermost = innermost;
    return true;
  }
  return is_call || extends_scope(program, line.innermost, innermost);
}

std::vector<Loop> loops_of(const Program& program, const ProgramText& text) {
  const std::vector<LoopText> texts = text.loops();
  std::vector<Loop> loops;
  for (Id id = 0; id < program.sites.size(); ++id) {
    const Site& site = program.sites[id];
    if (site.kind != Site::Kind::loop_condition)
      continue;
    const auto innermost = std::find_if(texts.rbegin(), texts.rend(), [&](const LoopText& loop) {
      return loop.contains(site.place.offset);
    });
    if (innermost != texts.rend())
      loops.push_back({id, *innermost});
  }
  return loops;
}

} // namespace

LineTable make_line_table(const Program& program, const ProgramText& text) {
  std::vector<Id> order(program.sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Id id) {
    return std::tuple(program.sites[id].function, program.sites[id].place.offset, id);
  });
  const std::vector<Id> outermost = last_outermost_variables(program, text);

  LineTable table{.line_of_site = std::vector<Id>(program.sites.size(), none),
                  .loops = loops_of(program, text)};
  std::size_t loop_end = 0;
  for (const Id id : order) {
    const Site& site = program.sites[id];
    const bool is_end = site.kind == Site::Kind::function_end;
    // Compilers give that brace no line either.
    if (site.kind == Site::Kind::function_start ||
        (is_end && !program.functions[site.function].is_kernel &&
         text.ends_in_only_return(site.place.offset)))
      continue;
    const Id innermost =
        is_end && outermost[site.function] != none ? outermost[site.function] : site.innermost;
    if (table.lines.empty() || !join(program, table.lines.back(), site, innermost)) {
      table.lines.push_back({site.function, id, innermost});
      loop_end = 0;
    } else if (site.kind != Site::Kind::call) {
      table.lines.back().second_piece = std::max<std::size_t>(loop_end, site.place.offset);
    }
    if (site.kind == Site::Kind::statement)
      loop_end = std::max(loop_end, text.end_of_loop(site.place.offset));
    table.line_of_site[id] = table.lines.size() - 1;
  }
  return table;
}

} // namespace cldbg::replay
