#include "lib/verify/audit/bitcode.hpp"

#include "lib/base/support/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace cldbg::audit {
namespace {

using MetadataNodes = std::map<std::string_view, std::string_view>;

// What follows the first MARK in TEXT, up to one of ENDS. Empty if there is no MARK.
std::string_view text_after(std::string_view text, std::string_view mark,
                            std::string_view ends = ",) ") {
  const std::size_t at = text.find(mark);
  if (at == text.npos)
    return {};
  text.remove_prefix(at + mark.size());
  return text.substr(0, text.find_first_of(ends));
}

std::string_view node_of(const MetadataNodes& nodes, std::string_view name) {
  const auto found = nodes.find(name);
  return found != nodes.end() ? found->second : "";
}

// LLVM spells a quote, a backslash and each byte outside ASCII as "\XX".
std::string string_field(std::string_view node, std::string_view mark) {
  const std::string_view spelt = text_after(node, mark, "\"");
  std::string text;
  for (std::size_t at = 0; at < spelt.size(); ++at) {
    auto byte = static_cast<unsigned char>(spelt[at]);
    if (byte == '\\' && at + 2 < spelt.size())
      at = std::from_chars(&spelt[at + 1], &spelt[at + 2] + 1, byte, 16).ptr - spelt.data() - 1;
    text += static_cast<char>(byte);
  }
  return text;
}

// A variable names its file itself, and a location by way of its scope.
SourceLine line_of(const MetadataNodes& nodes, std::string_view node) {
  const std::string_view with_file =
      node.find(" file: ") != node.npos ? node : node_of(nodes, text_after(node, "scope: "));
  const std::string path =
      string_field(node_of(nodes, text_after(with_file, " file: ")), "filename: \"");
  SourceLine line{path.substr(path.rfind('/') + 1)};
  const std::string_view digits = text_after(node, "line: ");
  std::from_chars(digits.data(), digits.data() + digits.size(), line.number);
  return line;
}

std::pair<std::string, SourceLine> variable_of(const MetadataNodes& nodes, std::string_view name) {
  const std::string_view node = node_of(nodes, name);
  return {string_field(node, "(name: \""), line_of(nodes, node)};
}

// A pass that deletes a value leaves "poison", "undef" or empty metadata in its place.
bool is_deleted(std::string_view operand) {
  return operand.empty() || operand.find(" poison") != operand.npos ||
         operand.find(" undef") != operand.npos ||
         (operand.starts_with('!') && !operand.starts_with("!DIArgList"));
}

} // namespace

Bitcode::Bitcode(std::string_view text) {
  const auto lines = split(text, '\n');
  Nodes nodes;
  for (const std::string_view line : lines)
    if (line.starts_with('!'))
      nodes.emplace(line.substr(0, line.find(' ')), line);
  std::string block;
  bool is_in_function = false;
  for (const std::string_view line : lines) {
    if (line.starts_with("define ")) {
      functions_.emplace_back()[block = ""];
      is_in_function = true;
    } else if (line == "}") {
      is_in_function = false;
    } else if (line.starts_with('@')) {
      const std::string_view expression = node_of(nodes, text_after(line, "!dbg "));
      in_memory_.insert(variable_of(nodes, text_after(expression, "var: ")));
    } else if (is_in_function && line.starts_with(' ')) {
      read_instruction(trim(line), block, nodes);
    } else if (is_in_function && !line.empty()) {
      // "for.body:    ; preds = %entry, %for.inc"
      Block& labelled = functions_.back()[block = line.substr(0, line.find(':'))];
      for (const std::string_view name : split(text_after(line, "; preds = ", ""), ','))
        if (!name.empty())
          labelled.predecessors.emplace(trim(name).substr(1));
    }
  }
}

// Such as "#dbg_value(i32 %sum, !20, !DIExpression(), !21)", or the same as a call with "metadata "
// before each argument.
void Bitcode::read_instruction(std::string_view text, const std::string& block,
                               const Nodes& nodes) {
  std::vector<Binding>& bindings = functions_.back()[block].bindings;
  if (!text.starts_with("#dbg_") && text.find("@llvm.dbg.") == text.npos) {
    if (const auto location = text_after(text, "!dbg ");
        !location.empty() && text.find(" = phi ") == text.npos)
      first_instructions_.try_emplace(line_of(nodes, node_of(nodes, location)),
                                      Position{functions_.size() - 1, block, bindings.size()});
    return;
  }
  const std::size_t expression = text.find("!DIExpression(");
  if (expression == text.npos)
    return;
  const std::size_t variable_start = text.rfind('!', expression - 1);
  const std::size_t operand_start = text.find('(') + 1;
  const Variable variable = variable_of(nodes, text_after(text.substr(variable_start), ""));
  std::string_view operand =
      text.substr(operand_start, text.rfind(',', variable_start) - operand_start);
  if (const std::string_view prefix = "metadata "; operand.starts_with(prefix))
    operand.remove_prefix(prefix.size());
  if (text.substr(0, operand_start).ends_with("value(")) {
    const std::string fragment(text_after(text, "DW_OP_LLVM_fragment", ")"));
    bindings.push_back({variable, fragment, std::string(operand)});
    fragments_[variable].insert(fragment);
  } else if (!is_deleted(operand)) {
    in_memory_.insert(variable);
  }
}

// The last binding on each path to POSITION. A path that has none gives an empty operand.
std::set<std::string> Bitcode::operands_at(const Position& position, const Variable& variable,
                                           const std::string& fragment) const {
  const Function& function = functions_[position.function];
  std::set<std::string> operands, entered;
  std::vector<std::pair<const Block*, std::size_t>> waiting = {
      {&function.at(position.block), position.bindings_before}};
  while (!waiting.empty()) {
    auto [block, end] = waiting.back();
    waiting.pop_back();
    while (end > 0 && (block->bindings[end - 1].variable != variable ||
                       block->bindings[end - 1].fragment != fragment))
      --end;
    if (end > 0 || block->predecessors.empty()) {
      operands.insert(end > 0 ? block->bindings[end - 1].operand : "");
      continue;
    }
    for (const std::string& label : block->predecessors)
      if (entered.insert(label).second) {
        const Block& earlier = function.at(function.contains(label) ? label : "");
        waiting.emplace_back(&earlier, earlier.bindings.size());
      }
  }
  return operands;
}

// Where paths with different operands meet, the variable has a location only through a new binding.
Bitcode::Location Bitcode::location_at(const SourceLine& line, const std::string& name,
                                       const SourceLine& declared) const {
  const Variable variable = {name, declared};
  if (in_memory_.contains(variable))
    return Location::in_code;
  const auto position = first_instructions_.find(line);
  const auto fragments = fragments_.find(variable);
  if (position == first_instructions_.end() || fragments == fragments_.end())
    return Location::none;
  Location location = Location::constant;
  for (const std::string& fragment : fragments->second) {
    const std::set<std::string> operands = operands_at(position->second, variable, fragment);
    if (operands.size() != 1 || is_deleted(*operands.begin()))
      return Location::none;
    if (operands.begin()->find_first_of("%@") != std::string::npos)
      location = Location::in_code;
  }
  return location;
}

} // namespace cldbg::audit
