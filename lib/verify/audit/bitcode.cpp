#include "lib/verify/audit/bitcode.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/verify/audit/source_files.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace cldbg::audit {
namespace {

// What follows the first MARK in TEXT, up to one of ENDS. Empty if there is no MARK.
std::string_view text_after(std::string_view text, std::string_view mark,
                            std::string_view ends = ",) ") {
  const std::size_t at = text.find(mark);
  if (at == text.npos)
    return {};
  text.remove_prefix(at + mark.size());
  return text.substr(0, text.find_first_of(ends));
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

bool is_trace(std::string_view instruction) {
  constexpr std::string_view operations[] = {
      "addrspacecast", "alloca",        "bitcast",       "extractelement", "extractvalue",
      "freeze",        "getelementptr", "insertelement", "insertvalue",    "inttoptr",
      "ptrtoint",      "sext",          "shufflevector", "trunc",          "zext"};
  constexpr std::string_view hints[] = {"@llvm.assume", "@llvm.experimental.noalias.",
                                        "@llvm.lifetime."};
  return std::ranges::count(operations, text_after(instruction, " = ")) > 0 ||
         std::ranges::any_of(hints, [&](std::string_view hint) {
           return instruction.find(hint) != instruction.npos;
         });
}

// A pass that deletes a value leaves "poison", "undef" or empty metadata in its place.
bool is_deleted(std::string_view operand) {
  return operand.empty() || operand.find(" poison") != operand.npos ||
         operand.find(" undef") != operand.npos ||
         (operand.starts_with('!') && !operand.starts_with("!DIArgList"));
}

} // namespace

// The module's numbered nodes, each by its name, such as "!7".
class Bitcode::Metadata {
public:
  Metadata(const std::vector<std::string_view>& lines, const std::vector<recording::File>& files) {
    std::map<std::string_view, std::string> path_of_node;
    std::set<std::string> paths;
    for (const std::string_view line : lines) {
      if (!line.starts_with('!'))
        continue;
      const std::string_view name = line.substr(0, line.find(' '));
      nodes_.emplace(name, line);
      if (line.substr(name.size()).starts_with(" = !DIFile("))
        paths.insert(path_of_node[name] = fs::path(string_field(line, "directory: \"")) /
                                          string_field(line, "filename: \""));
    }
    const FileIds ids = match_files(files, paths);
    for (const auto& [name, path] : path_of_node)
      if (const auto id = ids.find(path); id != ids.end())
        files_.emplace(name, id->second);
  }

  std::string_view text_of(std::string_view name) const {
    const auto found = nodes_.find(name);
    return found != nodes_.end() ? found->second : "";
  }

  // A variable names its file itself, and a location by way of its scope.
  SourceLine line_of(std::string_view name) const {
    const std::string_view node = text_of(name);
    const std::string_view with_file =
        node.find(" file: ") != node.npos ? node : text_of(text_after(node, "scope: "));
    const auto file = files_.find(text_after(with_file, " file: "));
    SourceLine line{file != files_.end() ? file->second : recording::none};
    const std::string_view digits = text_after(node, "line: ");
    std::from_chars(digits.data(), digits.data() + digits.size(), line.number);
    return line;
  }

  Variable variable_of(std::string_view name) const {
    return {string_field(text_of(name), "(name: \""), line_of(name)};
  }

private:
  std::map<std::string_view, std::string_view> nodes_;
  std::map<std::string_view, recording::Id> files_;
};

Bitcode::Bitcode(std::string_view text, const std::vector<recording::File>& files) {
  const auto lines = split(text, '\n');
  const Metadata metadata(lines, files);
  std::string block;
  bool is_in_function = false;
  for (const std::string_view line : lines) {
    if (line.starts_with("define ")) {
      functions_.emplace_back()[block = ""];
      is_in_function = true;
    } else if (line == "}") {
      is_in_function = false;
    } else if (line.starts_with('@')) {
      const std::string_view expression = metadata.text_of(text_after(line, "!dbg "));
      in_memory_.insert(metadata.variable_of(text_after(expression, "var: ")));
    } else if (is_in_function && line.starts_with(' ')) {
      read_instruction(trim(line), block, metadata);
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
                               const Metadata& metadata) {
  std::vector<Binding>& bindings = functions_.back()[block].bindings;
  if (!text.starts_with("#dbg_") && text.find("@llvm.dbg.") == text.npos) {
    const std::string_view location = text_after(text, "!dbg ");
    if (location.empty() || text.find(" = phi ") != text.npos)
      return;
    const SourceLine line = metadata.line_of(location);
    first_instructions_.try_emplace(line, Position{functions_.size() - 1, block, bindings.size()});
    if (!is_trace(text))
      lines_with_work_.insert(line);
    return;
  }
  const std::size_t expression = text.find("!DIExpression(");
  if (expression == text.npos)
    return;
  const std::size_t variable_start = text.rfind('!', expression - 1);
  const std::size_t operand_start = text.find('(') + 1;
  const Variable variable = metadata.variable_of(text_after(text.substr(variable_start), ""));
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

Bitcode::Code Bitcode::code_of(const SourceLine& line) const {
  if (lines_with_work_.contains(line))
    return Code::work;
  return first_instructions_.contains(line) ? Code::traces : Code::none;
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
