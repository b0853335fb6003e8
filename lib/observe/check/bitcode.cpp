#include "lib/observe/check/bitcode.hpp"

#include "lib/base/process/process.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/source/view.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <optional>

namespace cldbg::checks {
namespace {

constexpr std::string_view shuffle_word = " = shufflevector ";
constexpr std::string_view volatile_store = "  store volatile ";
constexpr std::size_t lanes_read_rightly = 4;

// The pieces between the commas that stand in no brackets.
std::vector<std::string_view> operands_in(std::string_view text) {
  std::vector<std::string_view> operands;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += (text[at] == '<' || text[at] == '(') - (text[at] == '>' || text[at] == ')');
    if (depth == 0 && text[at] == ',') {
      operands.push_back(trim(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  operands.push_back(trim(text.substr(start)));
  return operands;
}

// "<2 x i32> <i32 0, i32 undef>". Empty for a mask that is not such a list.
std::vector<std::optional<std::size_t>> lanes_in(std::string_view mask) {
  std::vector<std::optional<std::size_t>> lanes;
  if (!mask.ends_with('>'))
    return lanes;
  for (const std::string_view item : split(mask.substr(mask.rfind('<')), ',')) {
    const std::string lane(item.substr(item.rfind(' ') + 1));
    lanes.push_back(std::isdigit(lane[0]) ? std::optional(std::stoul(lane)) : std::nullopt);
  }
  return lanes;
}

// %5 = shufflevector <3 x float> %4, <3 x float> poison, <4 x i32> <i32 0, ..., i32 undef>, !dbg !9
std::string rewritten_shuffle(std::string_view line, std::size_t line_number) {
  const std::size_t at = line.find(shuffle_word);
  const auto operands = operands_in(line.substr(at + shuffle_word.size()));
  const auto lanes = lanes_in(operands.at(2));
  if (std::ranges::all_of(lanes, [](auto lane) { return lane && *lane < lanes_read_rightly; }))
    return std::string(line);
  const std::string_view source_type = operands[0].substr(1, operands[0].find('>') - 1);
  const std::size_t width = std::stoul(std::string(source_type));
  const std::string_view element = source_type.substr(source_type.find("x ") + 2);
  const std::string type = fmt::format("<{} x {}>", lanes.size(), element);
  const std::string place = operands.size() > 3 ? ", " + std::string(operands[3]) : "";
  std::string text;
  std::string vector = "zeroinitializer";
  for (std::size_t to = 0; to < lanes.size(); ++to) {
    if (!lanes[to])
      continue;
    const std::string name = fmt::format("%cldbg.{}.{}", line_number, to);
    text += fmt::format("  {}.lane = extractelement {}, i32 {}{}\n", name,
                        operands[*lanes[to] / width], *lanes[to] % width, place);
    text += fmt::format("  {0} = insertelement {1} {2}, {3} {0}.lane, i32 {4}{5}\n", name, type,
                        vector, element, to, place);
    vector = name;
  }
  return text +
         fmt::format("{0} = bitcast {1} {2} to {1}{3}", line.substr(0, at), type, vector, place);
}

// store volatile i32 %1, i32* %2, align 4
std::string atomic_store(std::string_view line) {
  line.remove_prefix(volatile_store.size());
  const std::size_t end = line.find(", align ");
  return fmt::format("  store atomic {} unordered{}", line.substr(0, end), line.substr(end));
}

std::string converted(const std::string& clang, const std::string& input, const char* form) {
  const char* triple = sizeof(void*) == 8 ? "spir64-unknown-unknown" : "spir-unknown-unknown";
  const ProcessResult result = run_process(
      {.words = {clang, "-cc1", "-triple", triple, "-disable-llvm-passes", "-xir", form, "-o", "-"},
       .input = input});
  if (!result.ok())
    throw Error(clang + " cannot convert Oclgrind's code: " + first_error(result.err));
  return result.out;
}

} // namespace

std::string adapted_assembly(std::string_view assembly) {
  std::string text;
  std::size_t number = 0;
  bool is_in_known = false;
  for (const std::string_view line : split(assembly, '\n')) {
    text += number++ > 0 ? "\n" : "";
    if (line.starts_with("define "))
      is_in_known = line.find("__cldbg_known") != line.npos;
    if (line.starts_with("  %") && line.find(shuffle_word) != line.npos)
      text += rewritten_shuffle(line, number);
    else if (is_in_known && line.starts_with(volatile_store))
      text += atomic_store(line);
    else
      text += line;
  }
  return text;
}

std::string adapted_bitcode(const std::string& bitcode, const std::string& clang) {
  const std::string assembly = converted(clang, bitcode, "-emit-llvm");
  const std::string rewritten = adapted_assembly(assembly);
  return rewritten == assembly ? bitcode : converted(clang, rewritten, "-emit-llvm-bc");
}

} // namespace cldbg::checks
