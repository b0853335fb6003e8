#include "lib/observe/instrument/log_calls.hpp"

#include "lib/base/support/files.hpp"
#include "lib/observe/instrument/search_checks.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace cldbg::instrument {
namespace {

std::string function_name(const char* stem, AddressSpace space) {
  const std::string qualifier = qualifier_of(space);
  return fmt::format("__cldbg_{}{}", stem, qualifier.empty() ? "" : qualifier.substr(1));
}

std::string bits_of(const SourceType& type, const std::string& object) {
  if (type.kind == SourceType::Kind::pointer)
    return "(ulong)" + object;
  const std::map<std::string, std::string> of_same_size = {
      {"half", "ushort"}, {"float", "uint"}, {"double", "ulong"}};
  const auto integer = of_same_size.find(type.name);
  return integer == of_same_size.end() ? object : "as_" + integer->second + "(" + object + ")";
}

} // namespace

std::string qualifier_of(AddressSpace space) {
  switch (space) {
  // clang-format off
  case AddressSpace::global: return "__global";
  case AddressSpace::constant: return "__constant";
  case AddressSpace::local: return "__local";
  default: return "";
    // clang-format on
  }
}

LogCalls::LogCalls(const TranslationUnit& parsed) : unit(parsed), indexer(parsed, plan.program) {
  plan.program.text = unit.text();
}

Error LogCalls::error_at(unsigned offset, const std::string& cause) const {
  const Place place = unit.place_at(offset);
  return cldbg::error_at(place.file, place.line, cause);
}

Id LogCalls::add_point(const Point& point) {
  plan.points.push_back(point);
  return plan.points.size() - 1;
}

std::string LogCalls::mark(Id id) {
  point(id).form = Point::Form::mark;
  if (!is_deferring_)
    return fmt::format("__cldbg_mark(__cldbg_log, {})", id);
  const std::string is_due = cleared_temporary("int");
  deferred_.after += fmt::format(" __cldbg_mark({} ? __cldbg_log : 0, {});", is_due, id);
  return is_due + " = 1";
}

std::string LogCalls::for_buffer_write(const char* function, const Point& point,
                                       const std::string& where, std::size_t size) const {
  const bool is_write = point.kind == Point::Kind::write || point.kind == Point::Kind::update ||
                        point.kind == Point::Kind::atomic;
  if (!is_write || point.region != recording::none || point.space == AddressSpace::local)
    return "";
  const auto call = [&](const std::string& start, std::size_t bytes) {
    return fmt::format("__cldbg_{}{}(__cldbg_log, {}, {}), ", function,
                       point.space == AddressSpace::global ? "" : "_generic", start, bytes);
  };
  const std::size_t value_size = plan.program.types[point.type].size;
  if (point.lanes.empty())
    return call(where, point.kind == Point::Kind::atomic ? value_size : size);
  std::string text;
  for (const Id lane : point.lanes)
    if (lane != recording::none)
      text += call(fmt::format("{} + {}", where, lane * value_size), value_size);
  return text;
}

std::string LogCalls::before_entry(const Point& point, const std::string& where,
                                   std::size_t size) const {
  return for_buffer_write("changes", point, where, size) + checks->before_entry(point, where, size);
}

std::string LogCalls::value(Id id, const std::string& where, const std::string& bits) {
  point(id).form = Point::Form::value;
  const Id type = point(id).type;
  const std::string before =
      before_entry(point(id), where, type == recording::none ? 0 : plan.program.types[type].size);
  if (!is_deferring_)
    return before + fmt::format("__cldbg_value(__cldbg_log, {}, {}, {})", id, where, bits);
  const std::string is_due = cleared_temporary("int"), kept = cleared_temporary("ulong");
  deferred_.after +=
      fmt::format(" __cldbg_value({} ? __cldbg_log : 0, {}, {}, {});", is_due, id, where, kept);
  return before + fmt::format("{} = 1, {} = {}", is_due, kept, bits);
}

std::string LogCalls::bytes(Id id, const std::string& where, AddressSpace space,
                            const std::string& from, std::size_t size, const std::string& log) {
  point(id).form = Point::Form::bytes;
  return before_entry(point(id), where, size) +
         fmt::format("{}({}, {}, {}, {}, {})", bytes_function(space), log, id, where, from, size);
}

std::string LogCalls::object(Id id, const std::string& where, const SourceType& type,
                             const std::string& object, AddressSpace space) {
  if (point(id).type == recording::none)
    point(id).type = add_type(type);
  if (type.kind == SourceType::Kind::scalar || type.kind == SourceType::Kind::pointer)
    return value(id, where, bits_of(type, object));
  return bytes(id, where, space, "&" + object, type.size);
}

std::string LogCalls::match(Point::Kind kind, const std::string& holds, Id condition) {
  const std::string test = is_deferring_ ? cleared_temporary("int") : holds;
  std::string call = fmt::format("__cldbg_match(__cldbg_log, {}, {:d}, ({}))",
                                 add_point({.kind = kind, .condition = condition}),
                                 kind == Point::Kind::constant_match, test);
  if (!is_deferring_)
    return call;
  deferred_.after += " " + call + ";";
  return test + " = (" + holds + ")";
}

std::string LogCalls::cleared_temporary(const std::string& type) {
  std::string name = temporary(type);
  deferred_.before += name + " = 0; ";
  return name;
}

LogCalls::Deferred LogCalls::take_deferred() {
  is_deferring_ = false;
  return std::exchange(deferred_, {});
}

void LogCalls::release_temporaries() {
  if (!is_deferring_)
    in_use_.clear();
}

std::string LogCalls::bytes_function(AddressSpace space) {
  bytes_spaces_.insert(space);
  return function_name("bytes", space);
}

std::string LogCalls::copy_function(AddressSpace space) {
  bytes_spaces_.insert(space);
  copy_spaces_.insert(space);
  return function_name("copy", space);
}

std::string LogCalls::definitions() const {
  std::string text;
  for (const AddressSpace space : bytes_spaces_)
    text += fmt::format("__cldbg_define_bytes({}, {})\n", function_name("bytes", space),
                        qualifier_of(space));
  for (const AddressSpace space : copy_spaces_)
    text += fmt::format("__cldbg_define_copy({}, {}, {}, {:d})\n", function_name("copy", space),
                        qualifier_of(space), function_name("bytes", space),
                        space == AddressSpace::local);
  return text;
}

std::string LogCalls::temporary(const std::string& type) {
  std::size_t number = 0;
  while (number < temporaries_.size() && (temporaries_[number] != type || in_use_.contains(number)))
    ++number;
  if (number == temporaries_.size())
    temporaries_.push_back(type);
  in_use_.insert(number);
  return fmt::format("__cldbg_{}", number);
}

std::string LogCalls::take_temporaries() {
  std::string text;
  for (std::size_t number = 0; number < temporaries_.size(); ++number)
    text += fmt::format("{} __cldbg_{}; ", temporaries_[number], number);
  temporaries_.clear();
  in_use_.clear();
  return text;
}

} // namespace cldbg::instrument
