#include "lib/observe/instrument/older_index.hpp"

#include "lib/observe/instrument/walk.hpp"

namespace cldbg::instrument {
namespace {

// Both indexes count in one text, so an entry of one is the entry at its offset in the other.
template <class Entry>
Id id_at_offset_of(const Entry& entry, const std::vector<Entry>& others) {
  for (Id id = 0; id < others.size(); ++id)
    if (others[id].place.offset == entry.place.offset && others[id].name == entry.name)
      return id;
  return none;
}

} // namespace

void complete_older_index(recording::Program& program) {
  const TranslationUnit unit(program.text, {.language = program.language});
  recording::Index whole;
  Indexer indexer(unit, whole);
  Hooks no_hooks;
  walk(indexer, no_hooks);
  indexer.add_declared_types();

  // The older index lists only the functions that the kernel reaches.
  for (const recording::Function& function : whole.functions) {
    const Id id = id_at_offset_of(function, program.functions);
    if (id != none) {
      program.functions[id].result = function.result;
      program.functions[id].stops_at_end = function.stops_at_end;
    }
  }
  program.declared_types = whole.declared_types;

  for (recording::Region& region : program.regions)
    if (const Id id = id_at_offset_of(region, whole.regions);
        id != none && whole.regions[id].size == region.size)
      region.declared_type = whole.regions[id].declared_type;

  using SiteKind = recording::Site::Kind;
  for (recording::Site& site : program.sites) {
    if (site.kind == SiteKind::statement || site.kind == SiteKind::call)
      continue;
    for (const recording::Site& other : whole.sites)
      if (site.kind == SiteKind::function_end) {
        if (other.place.offset == site.place.offset && other.innermost != none)
          site.innermost = id_at_offset_of(whole.regions[other.innermost], program.regions);
      } else if (other.loop.contains(site.place.offset) && other.loop.begin >= site.loop.begin) {
        site.loop = other.loop;
      }
  }
}

} // namespace cldbg::instrument
