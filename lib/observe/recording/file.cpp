#include "lib/observe/recording/file.hpp"

#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/files.hpp"
#include "lib/observe/recording/archive.hpp"
#include "lib/observe/recording/check.hpp"
#include "lib/opencl/clc/scalar.hpp"

#include <fstream>
#include <zlib.h>

namespace cldbg::recording {

void fields(auto& archive, Like<Event> auto& it) {
  archive(it.kind, it.id);
  if (!it.has_site() || it.kind == Event::Kind::leave)
    archive(it.type, it.size, it.offset, it.is_result_used);
  if (it.kind == Event::Kind::atomic)
    archive(it.is_sum);
}
void fields(auto& archive, Like<HeldCondition> auto& it) {
  archive(it.events, it.condition);
}
void fields(auto& archive, Like<History> auto& it) {
  archive(it.events, it.bytes, it.is_defined, it.events_left_out);
  if (archive.version >= 3)
    archive(it.held, it.is_stopped);
}
void fields(auto& archive, Like<OutputChange> auto& it) {
  archive(it.name, it.elements, it.changed, it.first, it.largest_ulp, it.is_only_rounding,
          it.differs_anyway);
}
void fields(auto& archive, Like<Recording> auto& it) {
  archive(it.device.platform, it.device.device, it.device.runtime, it.device.version, it.kernel,
          it.build_options, it.global, it.local, it.offset, it.group_origin, it.group_size,
          it.chosen, it.size_limit, it.output_changes, it.program, it.histories, it.chosen_event,
          it.reason);
  if (archive.version >= 3)
    archive(it.has_checks, it.warnings, it.launch_number);
}

namespace {

constexpr std::string_view signature = "cldbg-recording ";
constexpr std::uintmax_t largest_file = std::uintmax_t{4} << 30;

// The recorder of version 2 let a variable live at the sites that have it in scope, and its events
// rest on that.
void take_scopes_for_lifetimes(Program& program) {
  const auto widen = [&](Id variable, Extent by) {
    if (variable == none || by.end == 0)
      return;
    Extent& lifetime = program.regions[variable].lifetime;
    lifetime = lifetime.end == 0
                   ? by
                   : Extent{std::min(lifetime.begin, by.begin), std::max(lifetime.end, by.end)};
  };
  for (const Site& site : program.sites)
    widen(site.innermost, {site.place.offset, site.place.offset + 1});
  for (auto region = program.regions.rbegin(); region != program.regions.rend(); ++region)
    widen(region->outer, region->lifetime);
}

} // namespace

std::uint32_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string seal(std::string_view body) {
  std::string bytes;
  bytes.reserve(signature.size() + body.size() + 8);
  bytes.append(signature).append(std::to_string(newest_version) + "\n");
  bytes.append(body).append(4, '\0');
  store(&bytes[bytes.size() - 4], checksum(body));
  return bytes;
}

std::string recording_to_bytes(const Recording& recording) {
  Encoder encoder;
  encoder(recording);
  return seal(encoder.bytes);
}

Recording recording_from_bytes(std::string_view bytes) {
  if (!bytes.starts_with(signature))
    throw Error("it is not a recording; 'cldbg record' makes one");
  bytes.remove_prefix(signature.size());
  const std::size_t line_end = bytes.find_first_not_of("0123456789");
  if (line_end == 0 || line_end == bytes.npos || bytes[line_end] != '\n')
    throw damaged_recording("its first line has been changed, as by a transfer as text");
  const unsigned version = line_end == 1 ? bytes[0] - '0' : 0;
  if (version < oldest_version || version > newest_version)
    throw Error("it is a recording of version " + excerpt(bytes.substr(0, line_end)) +
                ", and this cldbg reads versions " + std::to_string(oldest_version) + " to " +
                std::to_string(newest_version));
  bytes.remove_prefix(line_end + 1);
  if (bytes.size() < 4 ||
      load<std::uint32_t>(&bytes[bytes.size() - 4]) != checksum(bytes.substr(0, bytes.size() - 4)))
    throw damaged_recording("its checksum is wrong, so it is incomplete or has been changed");

  Decoder decoder(bytes.substr(0, bytes.size() - 4), version);
  Recording recording;
  decoder(recording);
  if (!decoder.is_at_end())
    throw damaged_recording("there are bytes after its end");
  check_and_index(recording);
  recording.has_whole_index = version >= 3;
  if (!recording.has_whole_index)
    take_scopes_for_lifetimes(recording.program);
  return recording;
}

bool is_recording(const fs::path& file) {
  return read_start(file).starts_with(signature);
}

void write_recording(const fs::path& file, const Recording& recording) {
  write_file(file, recording_to_bytes(recording));
}

Recording read_recording(const fs::path& file) {
  const std::string bytes = read_bytes(file, largest_file);
  try {
    return recording_from_bytes(bytes);
  } catch (const Error& error) {
    throw Error(file.string() + ": " + error.what());
  }
}

} // namespace cldbg::recording
