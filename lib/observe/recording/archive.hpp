// The encoding of a recording's parts. One list of fields for each struct serves both directions.
#pragma once

#include "lib/base/support/error.hpp"
#include "lib/observe/recording/recording.hpp"

#include <concepts>
#include <string_view>
#include <type_traits>

namespace cldbg::recording {

constexpr unsigned oldest_version = 2, newest_version = 3;

Error damaged_recording(const std::string& cause);

// The last value of each enumeration that is stored.
// clang-format off
constexpr auto last_value(AddressSpace) { return AddressSpace::local; }
constexpr auto last_value(SourceType::Kind) { return SourceType::Kind::other; }
constexpr auto last_value(Region::Role) { return Region::Role::compound_literal; }
constexpr auto last_value(DeclaredType::Kind) { return DeclaredType::Kind::restricted; }
constexpr auto last_value(Site::Kind) { return Site::Kind::function_end; }
constexpr auto last_value(Event::Kind) { return Event::Kind::forget; }
// clang-format on

// T, or const T.
template <class Given, class T>
concept Like = std::same_as<std::remove_const_t<Given>, T>;

void fields(auto& archive, Like<SourceType> auto& it) {
  archive(it.kind, it.name, it.size, it.alignment, it.count, it.parts, it.member_name,
          it.member_offset, it.target_space);
}
void fields(auto& archive, Like<File> auto& it) {
  archive(it.name, it.text);
}
void fields(auto& archive, Like<Place> auto& it) {
  archive(it.file, it.line, it.offset);
}
void fields(auto& archive, Like<DeclaredType::Member> auto& it) {
  archive(it.name, it.value, it.type, it.size);
}
void fields(auto& archive, Like<DeclaredType> auto& it) {
  archive(it.kind, it.name, it.target, it.size, it.scope.begin, it.scope.end, it.members);
}
void fields(auto& archive, Like<Function> auto& it) {
  archive(it.name, it.place, it.last_line, it.is_kernel);
  if (archive.version >= 3)
    archive(it.stops_at_end, it.result);
}
void fields(auto& archive, Like<Region> auto& it) {
  archive(it.role, it.name, it.spelling, it.type, it.size, it.space, it.function, it.place,
          it.outer, it.address, it.first_contents, it.changed_by_others);
  if (archive.version >= 3)
    archive(it.lifetime.begin, it.lifetime.end, it.declared_type, it.is_unused, it.last_checksum,
            it.last_contents);
}
void fields(auto& archive, Like<Site> auto& it) {
  archive(it.kind, it.function, it.place, it.last_line, it.innermost);
  if (archive.version >= 3)
    archive(it.loop.begin, it.loop.end);
}
void fields(auto& archive, Like<TestedCondition> auto& it) {
  archive(it.site, it.text);
}
void fields(auto& archive, Like<Program> auto& it) {
  archive(it.text, it.files, it.types, it.functions, it.regions, it.sites, it.language,
          it.definitions);
  if (archive.version >= 3)
    archive(it.declared_types, it.conditions, it.pointer_bits.added_to_local,
            it.pointer_bits.added_to_private, it.pointer_bits.local_null, it.converts_pointers);
}

class Encoder {
public:
  void operator()(const auto&... values) { (put(values), ...); }

  static constexpr unsigned version = newest_version;
  std::string bytes;

private:
  void put_number(std::uint64_t number);
  void put(const std::string& text);
  void put(const std::vector<bool>& bits);

  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value)
      put(*value);
  }
  template <class T>
  void put(const std::vector<T>& list) {
    put_number(list.size());
    for (const T& element : list)
      put(element);
  }
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_class_v<T>)
      fields(*this, value);
    else
      put_number(static_cast<std::uint64_t>(value));
  }
};

// It throws Error rather than read past the end. No count in the bytes decides what is allocated.
class Decoder {
public:
  explicit Decoder(std::string_view bytes, unsigned of_version = newest_version)
      : version(of_version), rest_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }
  bool is_at_end() const { return rest_.empty(); }

  const unsigned version;

private:
  static constexpr unsigned deepest_list = 256;

  std::uint64_t get_number(std::uint64_t most = UINT64_MAX);
  std::string_view get_bytes(std::uint64_t count);
  void get(std::string& text);
  void get(std::vector<bool>& bits);

  template <class T>
  void get(std::optional<T>& value) {
    if (get_number(1))
      get(value.emplace());
  }
  template <class T>
  void get(std::vector<T>& list) {
    if (++depth_ > deepest_list)
      throw damaged_recording("a type is nested too deeply");
    for (std::uint64_t left = get_number(); left > 0; --left)
      get(list.emplace_back());
    --depth_;
  }
  template <class T>
  void get(T& value) {
    if constexpr (std::is_class_v<T>)
      fields(*this, value);
    else if constexpr (std::is_enum_v<T>)
      value = static_cast<T>(get_number(static_cast<std::uint64_t>(last_value(value))));
    else
      value = static_cast<T>(get_number(static_cast<T>(UINT64_MAX)));
  }

  std::string_view rest_;
  unsigned depth_ = 0;
};

} // namespace cldbg::recording
