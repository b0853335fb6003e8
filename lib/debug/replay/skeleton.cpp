#include "lib/debug/replay/skeleton.hpp"

#include "lib/base/support/files.hpp"
#include "lib/observe/recording/archive.hpp"
#include "lib/observe/recording/layout.hpp"

#include <algorithm>
#include <set>

namespace cldbg::replay {
namespace {

using recording::Event;
using recording::Recording;

constexpr Address page = 4096, frame_size = 64;
// The code lies lower. Buffers keep the device's addresses where they can, and those are higher.
constexpr Address stack_top = 0x7000'0000, lowest_device_address = Address{1} << 32;
constexpr Address moved_memory = 0x6000'0000'0000'0000;

Address whole_pages(Address size) {
  return (size + page - 1) / page * page;
}

// The functions, each before all that it calls.
std::vector<Id> callers_first(const Recording& recording) {
  const recording::Program& program = recording.program;
  std::vector<std::set<Id>> callees(program.functions.size());
  std::vector<std::size_t> callers(program.functions.size());
  for (const recording::History& history : recording.histories)
    for (std::size_t at = 1; at < history.events.size(); ++at)
      if (history.events[at].kind == Event::Kind::enter) {
        const Id callee = program.sites[history.events[at].id].function;
        const Id caller = program.sites[history.events[at - 1].id].function;
        callers[callee] += callees[caller].insert(callee).second;
      }
  std::vector<Id> order;
  for (Id function = 0; function < callers.size(); ++function)
    if (callers[function] == 0)
      order.push_back(function);
  for (std::size_t at = 0; at < order.size(); ++at)
    for (const Id callee : callees[order[at]])
      if (--callers[callee] == 0)
        order.push_back(callee);
  if (order.size() < callers.size())
    throw recording::damaged_recording("its functions call each other in a circle");
  return order;
}

// A __local buffer's address says nothing, as it may be that of a __global one too.
std::vector<Address> place_regions(const std::vector<recording::Region>& regions) {
  std::map<Address, Address> taken; // The end for each start.
  const auto is_free = [&](Address start, Address size) {
    const auto next = taken.lower_bound(start + size);
    return start >= lowest_device_address && start < moved_memory && size < moved_memory - start &&
           (next == taken.begin() || std::prev(next)->second <= start);
  };
  std::vector<Address> addresses;
  Address moved = moved_memory;
  for (const recording::Region& region : regions) {
    const bool is_buffer = region.role == recording::Region::Role::argument_memory &&
                           region.space != AddressSpace::local;
    if (is_buffer && region.size > 0 && region.address && is_free(*region.address, region.size)) {
      addresses.push_back(*region.address);
      taken[*region.address] = *region.address + region.size;
    } else {
      addresses.push_back(moved);
      moved += whole_pages(region.size) + lowest_device_address;
    }
  }
  return addresses;
}

bool is_whole(const recording::History& history, const Event& result, const SourceType& type) {
  const auto first = history.is_defined.begin() + result.data, last = first + result.size;
  if (std::find(first, last, false) == last)
    return true;
  const auto needed = value_bytes(type, recording::UnionMembers::all);
  return std::equal(needed.begin(), needed.end(), first, last, std::less_equal<bool>());
}

// A function has a result only if some call has returned a value.
std::vector<skeleton::Plan::Result> results_of(const Recording& recording) {
  const recording::Program& program = recording.program;
  std::vector<skeleton::Plan::Result> results(program.functions.size());
  for (const recording::History& history : recording.histories)
    for (const Event& event : history.events)
      if (event.kind == Event::Kind::leave && event.type != none) {
        skeleton::Plan::Result& result = results[program.sites[event.id].function];
        const SourceType& type = program.types[event.type];
        result = {type.size, result.is_hidden || !is_whole(history, event, type)};
      }
  return results;
}

} // namespace

Skeleton build_skeleton(const Recording& recording, const fs::path& folder) {
  const recording::Program& program = recording.program;
  Skeleton built{.file = folder / "skeleton",
                 .sources = save_sources(program, folder / "sources"),
                 .regions = place_regions(program.regions)};
  const Id start = recording.histories[recording.chosen].events[0].id;
  const skeleton::Plan plan{.file_names = built.sources.names,
                            .definitions = program.definitions,
                            .results = results_of(recording),
                            .regions = built.regions,
                            .kernel = program.sites[start].function};
  built.written = make_skeleton(program, plan);
  write_file(built.file, built.written.file);

  // gdb takes a stack for corrupt if a caller's frame lies below its callee's.
  built.launcher = {built.written.launcher.entry, stack_top};
  built.functions.resize(program.functions.size());
  Address frame = stack_top;
  for (const Id id : callers_first(recording))
    built.functions[id] = {built.written.functions[id].entry, frame -= frame_size,
                           plan.results[id].is_hidden};
  return built;
}

} // namespace cldbg::replay
