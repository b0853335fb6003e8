#include "runner/device/watched_memory.hpp"

#include "lib/observe/recording/choice.hpp"
#include "lib/observe/recording/file.hpp"
#include "lib/observe/recording/outputs.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {

using recording::Id;
using recording::Recording;
using recording::Region;
using recording::Search;

WatchedMemory::WatchedMemory(const BoundLaunch& launch)
    : launch_(launch), parameters_(launch.kernel.signature.parameters) {
  for (std::size_t at = 0; at < launch.binding.memory.size(); ++at)
    if (const Memory* memory = launch.binding.memory[at].get(); memory && !find(memory))
      memory->read([&](std::string_view bytes) {
        watched_.push_back({memory, at, std::string(bytes)});
      });
}

void WatchedMemory::keep_changes(std::optional<std::string> Watched::*place) {
  for (Watched& watched : watched_)
    watched.memory->read([&](std::string_view bytes) {
      if (bytes != watched.first)
        watched.*place = bytes;
    });
}

WatchedMemory::Watched* WatchedMemory::find(const Memory* memory) {
  const auto found = std::ranges::find(watched_, memory, &Watched::memory);
  return found == watched_.end() ? nullptr : &*found;
}

void WatchedMemory::restore(bool to_before_group) const {
  for (const Watched& watched : watched_) {
    const std::string& bytes =
        to_before_group && watched.before_group ? *watched.before_group : watched.first;
    watched.memory->write([&](char* place) { bytes.copy(place, bytes.size()); });
  }
}

std::optional<std::string> WatchedMemory::element_with(const Search& search, Where where) const {
  const bool is_after_run = where != Where::before_run;
  for (const Watched& watched : watched_) {
    const SourceParameter& parameter = parameters_[watched.parameter];
    if (where == Where::in_written_halves &&
        !(watched.plain && watched.memory->is_image() &&
          watched.memory->type_for(parameter).name.starts_with("half")))
      continue;
    if (const auto element =
            recording::find_sought_value(search, watched.memory->type_for(parameter),
                                         is_after_run ? watched.after_plain_run() : watched.first))
      return parameter.name + *element;
  }
  return std::nullopt;
}

Sizes WatchedMemory::buffer_sizes() const {
  Sizes sizes;
  for (const auto& memory : launch_.binding.memory)
    sizes.push_back(memory && !memory->is_image() ? memory->bytes() : 0);
  return sizes;
}

std::map<Id, Id>
WatchedMemory::add_regions(recording::Program& program,
                           const std::vector<recording::KernelParameter>& planned) {
  std::vector<Region>& regions = program.regions;
  std::map<Id, Id> memory_of;
  for (std::size_t at = 0; at < launch_.arguments.size(); ++at) {
    const SourceParameter& parameter = parameters_[at];
    const auto* local = std::get_if<LocalMemory>(&launch_.arguments[at]);
    Watched* watched = find(launch_.binding.memory[at].get());
    if (!local && !watched)
      continue;
    if (local || watched->parameter == at) {
      const bool is_image = !local && watched->memory->is_image();
      if (is_image)
        program.types.push_back(builtin_type(watched->memory->type_for(parameter).name).value());
      regions.push_back(
          {.role = Region::Role::argument_memory,
           .name = parameter.name,
           .spelling = parameter.spelling,
           .type = is_image ? static_cast<Id>(program.types.size() - 1) : planned.at(at).element,
           .size = local ? local->bytes : watched->first.size(),
           .space = is_image ? AddressSpace::global : parameter.space});
      if (watched)
        watched->region = regions.size() - 1;
    }
    const Id region = watched ? watched->region : regions.size() - 1;
    if (parameter.space == AddressSpace::global) // It may also be passed as __constant.
      regions[region].space = AddressSpace::global;
    memory_of[planned.at(at).region] = region;
  }
  return memory_of;
}

void WatchedMemory::keep_contents(Recording& recording, std::uint64_t room) {
  std::ranges::stable_sort(watched_, {}, [](const Watched& it) { return it.first.size(); });
  const auto keep = [&room](std::string& place, const std::string& bytes) {
    if (bytes.size() <= room)
      room -= (place = bytes).size();
  };
  for (const Watched& watched : watched_)
    keep(recording.program.regions[watched.region].first_contents, watched.first);
  for (const Watched& watched : watched_) {
    Region& region = recording.program.regions[watched.region];
    if (!recording.has_checks)
      region.last_checksum = recording::checksum(watched.after_plain_run());
    if (watched.plain)
      keep(region.last_contents, *watched.plain);
  }
}

void WatchedMemory::add_earlier_changes(recording::Program& program) const {
  for (const Watched& watched : watched_)
    if (watched.before_group)
      recording::note_earlier_groups(program.regions[watched.region], watched.first,
                                     *watched.before_group);
}

void WatchedMemory::note_other_groups(Recording& recording) const {
  for (const Watched& watched : watched_)
    watched.memory->read([&](std::string_view bytes) {
      if (bytes != watched.first)
        recording::note_other_groups(recording, watched.region, bytes);
    });
}

std::optional<recording::OutputChange> WatchedMemory::change_in(const Watched& watched) const {
  const SourceParameter& parameter = parameters_[watched.parameter];
  std::optional<recording::OutputChange> change;
  watched.memory->read([&](std::string_view bytes) {
    change = recording::compare_outputs(parameter.name, watched.memory->type_for(parameter),
                                        watched.after_plain_run(), bytes);
  });
  return change;
}

void WatchedMemory::judge(Recording& recording, const std::function<void()>& run_plainly) const {
  std::vector<const Watched*> changed;
  for (const Watched& watched : watched_)
    if (const auto change = change_in(watched)) {
      recording.output_changes.push_back(*change);
      changed.push_back(&watched);
    }
  if (changed.empty())
    return;
  restore();
  run_plainly();
  for (std::size_t at = 0; at < changed.size(); ++at)
    recording.output_changes[at].differs_anyway = change_in(*changed[at]).has_value();
}

} // namespace cldbg
