// recorded-values FILE ROW: what a replay must show for the group's ROWth work-item, as JSON for
// check_stops.py. It asks lib/observe/recording, and uses nothing of lib/debug/replay.

#include "lib/observe/recording/file.hpp"
#include "lib/observe/recording/layout.hpp"
#include "lib/observe/recording/playback.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace cldbg::recording {
namespace {

using Json = nlohmann::json;

constexpr std::array state_names = {"", "unwritten", "racing", "not recorded"};

Json part_json(const Playback& playback, const SourceType& type, const Value& value,
               std::size_t offset) {
  if (!type.parts.empty()) {
    Json list = Json::array();
    for (std::size_t at = 0; has_elements(type) && at < type.count; ++at)
      list.push_back(part_json(playback, type.parts[0], value, offset + at * type.parts[0].size));
    for (std::size_t at = 0; !has_elements(type) && at < type.parts.size(); ++at)
      list.push_back(
          part_json(playback, type.parts[at], value, offset + type.parts[at].member_offset));
    return list;
  }
  if (const ByteState state = value.state_of(offset, type.size); state != ByteState::defined)
    return fmt::format("unavailable {}", state_names[static_cast<int>(state)]);
  if (const auto scalar = scalar_of(type))
    return fmt::format("{} {}", name_of(*scalar), format_scalar(*scalar, &value.bytes[offset]));
  if (type.kind != SourceType::Kind::pointer)
    return "opaque";
  const Pointer pointer = playback.pointer_in(type, value, offset);
  if (pointer.kind == Pointer::Kind::into_region)
    return fmt::format("pointer {} {}", pointer.region, pointer.offset);
  return fmt::format("ulong {}", load<std::uint64_t>(&value.bytes[offset]));
}

Json region_json(const Playback& playback, const Region& region, const Value& value) {
  const SourceType& type = playback.recording().program.types[region.type];
  if (region.size == 0)
    return "opaque";
  if (region.role != Region::Role::argument_memory)
    return part_json(playback, type, value, 0);
  Json list = Json::array();
  for (std::size_t offset = 0; offset + type.size <= region.size; offset += type.size)
    list.push_back(part_json(playback, type, value, offset));
  return list;
}

Json site_json(const Program& program, Id id) {
  const Site& site = program.sites[id];
  return {{"function", program.functions[site.function].name},
          {"line", site.place.line},
          {"scope", variables_at(program, id)}};
}

Json program_json(const Program& program) {
  Json regions = Json::array(), sites = Json::array();
  for (const Region& region : program.regions)
    regions.push_back(
        {{"name", region.name},
         {"function", region.function == none ? "" : program.functions[region.function].name},
         {"is_buffer", region.role == Region::Role::argument_memory},
         {"is_global", region.role == Region::Role::program_variable}});
  for (Id id = 0; id < program.sites.size(); ++id)
    sites.push_back(site_json(program, id));
  return {{"regions", regions}, {"sites", sites}};
}

const char* kind_name(const Event& event) {
  constexpr std::array names = {"reach", "call", "enter", "leave", "barrier"};
  return event.has_site() ? names[static_cast<int>(event.kind)] : "data";
}

// A line for the program, and then one for each event, with the values that differ after it.
void print_values(const Recording& recording, std::size_t row) {
  const Program& program = recording.program;
  Json head = program_json(program);
  head["work_item"] = recording.global_id(row);
  head["rows"] = recording.histories.size();
  fmt::print("{}\n", head.dump());
  std::vector<std::optional<Value>> last(program.regions.size());
  for (Playback playback(recording, row); playback.next();) {
    const Event& event = playback.event();
    Json changes = Json::object(), frames = Json::array();
    for (Id id = 0; id < last.size(); ++id) {
      const Region& region = program.regions[id];
      const bool may_differ = !last[id] || region.is_private() ||
                              event.kind == Event::Kind::barrier ||
                              (event.changes_region() && event.id == id);
      if (!may_differ)
        continue;
      Value value = playback.read(id);
      if (!last[id] || last[id]->bytes != value.bytes || last[id]->states != value.states)
        changes[std::to_string(id)] = region_json(playback, region, value);
      last[id] = std::move(value);
    }
    for (const Frame& frame : playback.frames())
      frames.push_back(frame.call == none ? frame.site : frame.call);
    const Json line = {
        {"kind", kind_name(event)}, {"site", event.id}, {"frames", frames}, {"changes", changes}};
    fmt::print("{}\n", line.dump());
  }
}

} // namespace
} // namespace cldbg::recording

int main(int count, char** words) try {
  if (count != 3)
    throw std::runtime_error("usage: recorded-values FILE ROW");
  cldbg::recording::print_values(cldbg::recording::read_recording(words[1]), std::stoul(words[2]));
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
