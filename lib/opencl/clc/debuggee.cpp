#include "lib/opencl/clc/debuggee.hpp"

#include "lib/base/support/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::clc {
namespace {

std::string ids_of(const std::vector<Handle>& handles) {
  std::string lines;
  for (const Handle& handle : handles)
    lines += "\n" + handle.id;
  return lines;
}

std::size_t count_in(std::string_view digits, int base = 10) {
  return std::stoull(std::string(digits), nullptr, base);
}

} // namespace

// The answer is ID, KIND, SIZE, STRIDE, 1 for a signed char and 1 for a convenience variable. A
// number's KIND is its type.
Handle Debuggee::ask_handle(const std::string& request) const {
  static constexpr std::string_view kinds[] = {"number", "pointer", "array", "record", "function"};
  const std::string answer = ask_(request);
  const auto words = split(answer, ' ');
  const auto type = find_type(words.at(1));
  const auto kind = std::ranges::find(kinds, type ? "number" : words[1]) - std::begin(kinds);
  return {std::string(words[0]), static_cast<Handle::Kind>(kind), type.value_or(Type{}),
          count_in(words.at(2)), count_in(words.at(3)),           words.at(5) == "1",
          words.at(4) == "1"};
}

std::optional<std::string> Debuggee::macro(const std::string& name) const {
  const std::string definition = ask_("macro\n" + name);
  return definition.empty() ? std::nullopt : std::optional(definition);
}

bool Debuggee::has_typedef(const std::string& name) const {
  return ask_("has_typedef\n" + name) == "1";
}

bool Debuggee::has_function(const std::string& name) const {
  return ask_("has_function\n" + name) == "1";
}

std::optional<Integer> Debuggee::work_item(const std::string& function, Integer dimension) const {
  const std::string answer = ask_(fmt::format("work_item\n{}\n{}", function, dimension));
  return answer.empty() ? std::nullopt : std::optional<Integer>(count_in(answer));
}

Handle Debuggee::named(const std::string& name) const {
  return ask_handle("named\n" + name);
}

Handle Debuggee::of_type(const std::string& spelling) const {
  return ask_handle("of_type\n" + spelling);
}

Handle Debuggee::create(const Handle& model, std::string_view bytes) const {
  std::string digits;
  for (const unsigned char byte : bytes)
    digits += fmt::format("{:02x}", byte);
  return ask_handle("create\n" + model.id + "\n" + digits);
}

std::vector<std::string> Debuggee::member_names(const Handle& record) const {
  const std::string answer = ask_("member_names\n" + record.id);
  const auto names = split(answer, ' ');
  return {names.begin(), names.end()};
}

Handle Debuggee::member(const Handle& record, const std::string& name) const {
  return ask_handle("member\n" + record.id + "\n" + name);
}

Handle Debuggee::element(const Handle& whole, Integer index) const {
  return ask_handle(fmt::format("element\n{}\n{}", whole.id, index));
}

Handle Debuggee::address_of(const Handle& object) const {
  return ask_handle("address_of\n" + object.id);
}

Handle Debuggee::moved(const Handle& pointer, Integer elements) const {
  return ask_handle(fmt::format("moved\n{}\n{}", pointer.id, elements));
}

Handle Debuggee::cast(const Handle& value, const Handle& model) const {
  return ask_handle("cast\n" + value.id + "\n" + model.id);
}

Handle Debuggee::repeated(const Handle& first, Integer count) const {
  return ask_handle(fmt::format("repeated\n{}\n{}", first.id, count));
}

Handle Debuggee::array_of(const std::vector<Handle>& elements) const {
  return ask_handle("array_of" + ids_of(elements));
}

std::string Debuggee::read(const Handle& object) const {
  const std::string digits = ask_("read\n" + object.id);
  std::string bytes(object.size, '\0');
  for (std::size_t at = 0; at < bytes.size() && 2 * at < digits.size(); ++at)
    bytes[at] = static_cast<char>(count_in(std::string_view(digits).substr(2 * at, 2), 16));
  return bytes;
}

void Debuggee::assign(const Handle& object, const Handle& value) const {
  ask_("assign\n" + object.id + "\n" + value.id);
}

Handle Debuggee::parameter(const Handle& function, std::size_t position) const {
  return ask_handle(fmt::format("parameter\n{}\n{}", function.id, position));
}

Handle Debuggee::call(const Handle& function, const std::vector<Handle>& arguments,
                      bool runs) const {
  return ask_handle((runs ? "call\n" : "result_of\n") + function.id + ids_of(arguments));
}

} // namespace cldbg::clc
