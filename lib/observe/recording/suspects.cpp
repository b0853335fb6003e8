#include "lib/observe/recording/suspects.hpp"

#include "lib/observe/recording/layout.hpp"

#include <cctype>
#include <fmt/core.h>

namespace cldbg::recording {
namespace {

// How often each word stands in the code of the site.
std::map<std::string_view, int> words_at(const Program& program, Id site) {
  std::string_view text = program.text;
  text.remove_prefix(std::min<std::size_t>(program.sites[site].place.offset, text.size()));
  text = text.substr(0, text.find_first_of(";{"));
  std::map<std::string_view, int> counts;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    for (end = start; end < text.size() &&
                      (std::isalnum(static_cast<unsigned char>(text[end])) || text[end] == '_');)
      ++end;
    ++counts[text.substr(start, end - start)];
  }
  return counts;
}

bool has_unwritten_part(const Playback& playback, Id id) {
  const Program& program = playback.recording().program;
  if (const AddressSpace space = program.regions[id].space;
      space == AddressSpace::global || space == AddressSpace::constant)
    return false;
  const std::vector<bool> is_value =
      value_bytes(program.types[program.regions[id].type], UnionMembers::unknown);
  const Value value = playback.read(id);
  for (std::size_t at = 0; !is_value.empty() && at < value.states.size(); ++at)
    if (is_value[at % is_value.size()] && value.states[at] == ByteState::unwritten)
      return true;
  return false;
}

// The variable, or what it leads to if it is a pointer.
Id memory_behind(const Playback& playback, Id variable) {
  const Program& program = playback.recording().program;
  const SourceType& type = program.types[program.regions[variable].type];
  if (type.kind != SourceType::Kind::pointer || program.regions[variable].size != pointer_size)
    return variable;
  const Value value = playback.read(variable);
  return value.state_of(0, pointer_size) == ByteState::defined
             ? playback.pointer_in(type, value, 0).region
             : variable;
}

} // namespace

Suspects::Suspects(const Recording& recording) : program_(recording.program) {
  for (std::size_t phase = 0; phase < recording.shared_changes.size(); ++phase)
    for (const EventPlace& change : recording.shared_changes[phase]) {
      const Id region = recording.histories[change.work_item].events[change.event].id;
      Id& writer = writers_.try_emplace({phase, region}, change.work_item).first->second;
      writer = writer == change.work_item ? writer : none;
    }
}

std::string Suspects::in(const Playback& playback, std::size_t work_item, std::size_t phase,
                         Id site) const {
  const Id written = playback.event().changes_region() ? playback.event().id : none;
  std::map<std::string_view, int> words = words_at(program_, site);
  for (const Id variable : variables_at(program_, site)) {
    const int uses = words[program_.regions[variable].name];
    const Id memory = uses > 0 ? memory_behind(playback, variable) : none;
    if (memory == none || (memory == written && uses == 1))
      continue;
    const Region& region = program_.regions[memory];
    const auto writer = writers_.find({phase, memory});
    if (writer != writers_.end() && writer->second != work_item)
      return fmt::format("It may be a race: other work-items write {} with no barrier between.",
                         region.name);
    if (!region.changed_by_others.empty())
      return fmt::format("It may be a race: other groups write {}.", region.name);
    if (has_unwritten_part(playback, memory))
      return fmt::format("It may be an unwritten value: not all of {} has been written.",
                         region.name);
  }
  return "";
}

} // namespace cldbg::recording
