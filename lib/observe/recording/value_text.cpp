#include "lib/observe/recording/value_text.hpp"

#include "lib/observe/recording/layout.hpp"
#include "lib/opencl/launch/part_name.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::recording {
namespace {

using Kind = SourceType::Kind;

constexpr std::size_t longest_value = 200;

const char* state_text(ByteState state) {
  if (state == ByteState::racing)
    return "<racing>";
  return state == ByteState::unwritten ? "<unwritten>" : "<not recorded>";
}

class ValueWriter {
public:
  ValueWriter(const Playback& playback, const SourceType& type, const Value& value)
      : playback_(playback), type_(type), value_(value) {}

  std::string text() {
    const std::size_t count = value_.bytes.size() / type_.size;
    if (count == 1)
      add(type_, 0);
    else
      add_list(count, [&](std::size_t at) { add(type_, at * type_.size); });
    return text_;
  }

private:
  void add_list(std::size_t count, const auto& add_item) {
    text_ += '{';
    for (std::size_t at = 0; at < count; ++at) {
      text_ += at > 0 ? ", " : "";
      if (text_.size() > longest_value) {
        text_ += "...";
        break;
      }
      add_item(at);
    }
    text_ += '}';
  }

  void add(const SourceType& type, std::size_t offset) {
    if (has_elements(type)) {
      const SourceType& element = type.parts[0];
      add_list(type.count, [&](std::size_t at) { add(element, offset + at * element.size); });
    } else if (type.kind != Kind::scalar && type.kind != Kind::pointer) {
      add_list(type.parts.size(), [&](std::size_t at) {
        const SourceType& member = type.parts[at];
        text_ += member.member_name.empty() ? "" : member.member_name + " = ";
        add(member, offset + member.member_offset);
      });
    } else if (const ByteState state = value_.state_of(offset, type.size);
               state != ByteState::defined) {
      text_ += state_text(state);
    } else if (type.kind == Kind::scalar) {
      text_ += format_scalar(*scalar_of(type), &value_.bytes[offset]);
    } else {
      text_ +=
          format_pointer(playback_.recording().program, playback_.pointer_in(type, value_, offset),
                         load<std::uint64_t>(&value_.bytes[offset]));
    }
  }

  const Playback& playback_;
  const SourceType& type_;
  const Value& value_;
  std::string text_;
};

// A part of a region, and an offset in that part.
struct Path {
  std::string text;
  const SourceType* type;
  std::uint64_t offset;
  // If the part is an element of a buffer or an array, these give TEXT.
  std::string array;
  std::int64_t index = 0; // Negative before the start, for a write out of bounds.

  Path element(const SourceType& part) const {
    const std::int64_t at =
        static_cast<std::int64_t>(offset) / static_cast<std::int64_t>(part.size);
    return {fmt::format("{}[{}]", text, at), &part, offset - at * part.size, text, at};
  }
};

Path start_of_path(const Program& program, Id id, std::uint64_t offset) {
  const Region& region = program.regions[id];
  const Path whole = {region.name, &program.types[region.type], offset};
  const SourceType& type = *whole.type;
  if (region.role == Region::Role::argument_memory)
    return whole.element(type);
  if (type.kind == Kind::array && offset >= type.size && type.parts[0].size > 0)
    return whole.element(type.parts[0]);
  return whole;
}

// The parts, one level down, that the path's offset lies in. A union has several.
std::vector<Path> steps_down(const Path& path) {
  const SourceType& type = *path.type;
  if (has_elements(type)) {
    const SourceType& part = type.parts[0];
    if (part.size == 0 || path.offset / part.size >= type.count)
      return {};
    if (type.kind == Kind::array)
      return {path.element(part)};
    return {
        {path.text + format_part(type, path.offset / part.size), &part, path.offset % part.size}};
  }
  std::vector<Path> steps;
  for (std::size_t at = 0; at < type.parts.size(); ++at)
    if (const SourceType& member = type.parts[at];
        path.offset >= member.member_offset && path.offset - member.member_offset < member.size)
      steps.push_back(
          {path.text + format_part(type, at), &member, path.offset - member.member_offset});
  return steps;
}

std::optional<Path> find_part(const Path& path, const auto& is_wanted) {
  if (path.offset == 0 && is_wanted(path))
    return path;
  for (const Path& step : steps_down(path))
    if (auto found = find_part(step, is_wanted))
      return found;
  return std::nullopt;
}

std::string address_text(const Program& program, Id id, std::uint64_t offset) {
  const Region& region = program.regions[id];
  const Path start = start_of_path(program, id, offset);
  // An array stands for its first element.
  if (const auto part =
          find_part(start, [](const Path& path) { return path.type->kind != Kind::array; }))
    return "&" + part->text;
  return fmt::format("(char*){}{} + {}", start.array.empty() ? "&" : "", region.name,
                     static_cast<std::int64_t>(offset));
}

std::string pixel_text(const Program& program, const Event& event) {
  const Region& image = program.regions[event.id];
  const std::string& type = program.types[image.type].name;
  const auto has = [&](const char* word) { return type.find(word) != type.npos; };
  const int dimensions = 1 + has("2d") + 2 * has("3d") + has("array");
  std::string text;
  std::uint64_t packed = event.offset;
  for (int dimension = 0; dimension < std::min(dimensions, 3); ++dimension) {
    const unsigned bits = coordinate_bits[dimension];
    text += fmt::format("{}{}", text.empty() ? "" : ", ", packed % (std::uint64_t{1} << bits));
    packed >>= bits;
  }
  return image.name + "(" + text + ")";
}

} // namespace

std::string format_value(const Playback& playback, Id type, const Value& value) {
  if (value.bytes.empty())
    return state_text(ByteState::not_recorded);
  return ValueWriter(playback, playback.recording().program.types[type], value).text();
}

std::string format_variable(const Playback& playback, Id region) {
  return format_value(playback, playback.recording().program.regions[region].type,
                      playback.read(region));
}

std::string format_pointer(const Program& program, const Pointer& pointer, std::uint64_t address) {
  if (pointer.kind == Pointer::Kind::into_region)
    return address_text(program, pointer.region, pointer.offset);
  return pointer.kind == Pointer::Kind::null ? "0" : fmt::format("{:#x}", address);
}

std::string format_target(const Program& program, const Event& event) {
  if (event.kind == Event::Kind::pixel)
    return pixel_text(program, event);
  const SourceType& type = program.types[event.type];
  const std::size_t count = event.changed_size() / type.size;
  const std::string cast =
      count == 1 ? fmt::format("*({}*)", type.name) : fmt::format("*({}(*)[{}])", type.name, count);
  if (event.id == none)
    return fmt::format("{}{:#x}", cast, event.offset);

  // A struct and a pointer have several names: with a tag, by a typedef, with qualifiers.
  const auto is_written_type = [&](const Path& path) {
    const bool has_one_name = type.kind == Kind::scalar || type.kind == Kind::vector;
    return path.type->kind == type.kind && path.type->size == type.size &&
           (!has_one_name || path.type->name == type.name) && (count == 1 || !path.array.empty());
  };
  const auto part = find_part(start_of_path(program, event.id, event.offset), is_written_type);
  if (!part)
    return cast + "(" + address_text(program, event.id, event.offset) + ")";
  return count == 1 ? part->text
                    : fmt::format("{}[{}..{}]", part->array, part->index,
                                  static_cast<std::int64_t>(part->index + count - 1));
}

} // namespace cldbg::recording
