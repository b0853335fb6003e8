// Any text, after lines that define macros, is evaluated or refused by what the extension loads.
#include "lib/opencl/clc/evaluator.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"

#include <fmt/core.h>
#include <map>

using namespace cldbg;
using namespace cldbg::clc;

namespace {

using Macros = std::map<std::string, std::string, std::less<>>;

// An object's id is its kind. What is not a number consists of two ints.
std::string object(std::string_view kind) {
  const auto type = find_type(kind);
  const bool is_compound = kind == "array" || kind == "record";
  const std::string name = type ? type->name() : std::string(is_compound ? kind : "pointer");
  return fmt::format("{0} {0} {1} 4 0 0", name, type ? type->size() : 8);
}

// A program in which a variable is named after its kind: float4_a, array_b, record_c, pointer_d.
std::string answer(const std::string& request, const Macros& macros) {
  const auto words = split(request, '\n');
  const std::string_view verb = words[0], first = words.size() > 1 ? words[1] : "";
  if (verb == "macro")
    return macros.contains(first) ? macros.find(first)->second : "";
  if (verb == "has_typedef" || verb == "has_function")
    return first == verb.substr(4) ? "1" : "";
  if (verb == "work_item")
    return first == "get_global_id" ? "5" : "";
  if (verb == "member_names")
    return "x y";
  if (verb == "read")
    return "0100803f80ff00c0";
  if (verb == "named" || verb == "of_type" || verb == "create")
    return object(first.substr(0, first.find('_')));
  if (verb == "cast")
    return object(words[2]);
  if (verb == "address_of" || verb == "moved")
    return object("pointer");
  if (verb == "repeated" || verb == "array_of")
    return object("array");
  return object(verb == "element" ? find_type(first).value_or(int_type).element().name() : "int");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  auto lines = split(text, '\n');
  const std::string_view expression = lines.back();
  lines.pop_back();
  Macros macros;
  for (const std::string_view line : lines)
    macros[std::string(line.substr(0, line.find_first_of(" (")))] = "#define " + std::string(line);
  const Debuggee debuggee([&](const std::string& request) { return answer(request, macros); });
  for (const auto goal : {evaluate, evaluate_type}) {
    try {
      goal(expression, debuggee);
    } catch (const Invalid&) {
      continue;
    } catch (const Error&) {
      continue;
    }
  }
  return 0;
}
