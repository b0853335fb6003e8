#include "lib/debug/replay/skeleton_source.hpp"

#include "lib/observe/recording/layout.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace cldbg::replay {
namespace {

using Role = recording::Region::Role;

constexpr const char* own_place = "#line 1 \"cldbg-skeleton\"";

std::string string_literal(const std::string& text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '?')
      literal += '\\';
    literal += letter;
  }
  return literal + '"';
}

std::string size_check(const std::string& operand, std::size_t size) {
  return fmt::format("_Static_assert(sizeof({}) == {}, \"\");", operand, size);
}

bool is_whole(const recording::History& history, const recording::Event& result,
              const SourceType& type) {
  const auto first = history.is_defined.begin() + result.data, last = first + result.size;
  if (std::find(first, last, false) == last)
    return true;
  const auto needed = value_bytes(type, recording::UnionMembers::all);
  return std::equal(needed.begin(), needed.end(), first, last, std::less_equal<bool>());
}

class SkeletonWriter {
public:
  SkeletonWriter(const recording::Recording& recording, const LineTable& table,
                 const std::vector<std::string>& file_names)
      : program_(recording.program), table_(table), file_names_(file_names),
        types_(type_codes(program_)), result_sizes_(program_.functions.size()) {
    for (const recording::History& history : recording.histories)
      for (const recording::Event& event : history.events)
        if (event.kind == recording::Event::Kind::leave && event.type != none)
          note_result(history, event);
  }

  std::string write() {
    add("#pragma OPENCL EXTENSION cl_khr_fp16 : enable");
    add(own_place);
    add_types(none);
    for (Id id = 0; id < program_.regions.size(); ++id)
      if (program_.regions[id].role == Role::program_variable)
        add_variable(id);
    for (Id function = 0, line = 0; function < program_.functions.size(); ++function)
      add_function(function, line);
    add(fmt::format("void {}(void) {{}}", launcher_name));
    return source_;
  }

private:
  struct SecondPiece {
    Id line;
    std::size_t depth;
  };

  void note_result(const recording::History& history, const recording::Event& event) {
    const Id function = program_.sites[event.id].function;
    const SourceType& type = program_.types[event.type];
    result_sizes_[function] = type.size;
    if (!hidden_results_.contains(function) && !is_whole(history, event, type))
      hidden_results_.insert(function);
  }

  std::string type_of(Id declared, std::uint64_t size) const {
    return declared == none ? bytes_code(size) : types_[declared].specifier;
  }

  std::string name_of(Id variable) const {
    return skeleton_name(program_.regions[variable].name, 'v', variable);
  }

  // A value that is not recorded, such as an image, is an empty struct.
  std::string declaration_of(Id variable) const {
    const recording::Region& region = program_.regions[variable];
    if (region.size > 0)
      return type_of(region.declared_type, region.size) + " " + name_of(variable);
    return fmt::format("struct {} {{}} {}",
                       skeleton_name(program_.types[region.type].name, 'o', variable),
                       name_of(variable));
  }

  void add(const std::string& line) { source_.append(line).append("\n"); }

  void add_place(Id file, std::uint32_t line) {
    add(fmt::format("#line {} {}", std::clamp<std::uint32_t>(line, 1, INT32_MAX),
                    string_literal(file_names_[file])));
  }
  void add_place(const recording::Place& place) { add_place(place.file, place.line); }

  void add_types(Id function) {
    for (Id id = 0; id < types_.size(); ++id)
      if (program_.declared_types[id].function == function && !types_[id].declaration.empty())
        add(types_[id].declaration);
  }

  void add_variable(Id id) {
    add_place(program_.regions[id].place);
    add(declaration_of(id) + "; " + size_check(name_of(id), program_.regions[id].size));
  }

  void add_piece(Id id, bool is_second) {
    const Line& line = table_.lines[id];
    const recording::Place& place = program_.sites[line.first_site].place;
    if (is_second ||
        !line.is_stop) { // Only after another line does the compiler start a row of the line table.
      add(own_place);
      add("__asm__(\"nop\");");
    } else {
      for (const std::uint32_t alias : line.aliases) {
        add_place(place.file, alias);
        add("__asm__(\"\");");
      }
    }
    add_place(place);
    add(fmt::format(
        "__asm__(\"1: .fill {}, 1, 0x90; .pushsection {}; .quad {}, 1b; .popsection\");",
        piece_size, pieces_section, 2 * std::uint64_t{id} + is_second));
  }

  void add_header(Id function) {
    const recording::Function& recorded = program_.functions[function];
    std::string result = "void";
    if (const std::uint64_t size = result_sizes_[function]) {
      result = type_of(recorded.result, size);
      add(size_check(result, size));
    }
    // Any unusual convention gives the function the attribute that SkeletonReader then changes.
    if (hidden_results_.contains(function))
      add("__attribute__((preserve_most))");
    add_place(recorded.place);
    add(fmt::format("{} {}(", result, skeleton_name(recorded.name, 'f', function)));
    std::vector<Id> parameters;
    for (Id id = 0; id < program_.regions.size(); ++id)
      if (program_.regions[id].role == Role::parameter && program_.regions[id].function == function)
        parameters.push_back(id);
    for (const Id id : parameters) {
      add_place(program_.regions[id].place);
      add(declaration_of(id) + (id == parameters.back() ? "" : ","));
    }
    add_place(recorded.place);
    add(parameters.empty() ? "void) {" : ") {");
    for (const Id id : parameters)
      add(size_check(name_of(id), program_.regions[id].size));
  }

  // Outermost first. Each has a block of its own.
  std::vector<Id> variables_of(const Line& line) const {
    std::vector<Id> variables;
    for (Id id = line.innermost; id != none; id = program_.regions[id].outer)
      if (program_.regions[id].role == Role::variable)
        variables.push_back(id);
    std::ranges::reverse(variables);
    return variables;
  }

  // Goes out to DEPTH, and adds the second pieces that lie before OFFSET or in the blocks that end.
  void leave_blocks(std::size_t depth, std::size_t offset) {
    while (true) {
      while (!awaited_.empty() && awaited_.back().depth == open_.size() &&
             (open_.size() > depth || table_.lines[awaited_.back().line].second_piece < offset)) {
        add_piece(awaited_.back().line, true);
        awaited_.pop_back();
      }
      if (open_.size() == depth)
        return;
      add("}");
      open_.pop_back();
    }
  }

  // LINE is the first of the function's, and becomes the first of the next one's.
  void add_function(Id function, Id& line) {
    const Id first = line;
    add_header(function);
    add_types(function);
    for (; line < table_.lines.size() && table_.lines[line].function == function; ++line) {
      const std::vector<Id> variables = variables_of(table_.lines[line]);
      leave_blocks(std::ranges::mismatch(open_, variables).in1 - open_.begin(),
                   program_.sites[table_.lines[line].first_site].place.offset);
      while (open_.size() < variables.size()) {
        add("{");
        add_variable(open_.emplace_back(variables[open_.size()]));
      }
      add_piece(line, false);
      if (table_.lines[line].second_piece)
        awaited_.push_back({line, open_.size()});
    }
    leave_blocks(0, SIZE_MAX);
    // A breakpoint in a function that the kernel cannot reach must not move down into the next.
    if (const recording::Function& recorded = program_.functions[function]; line == first)
      add_place(recorded.place.file, recorded.last_line);
    else
      add(own_place);
    add("}");
    add(own_place);
  }

  const recording::Program& program_;
  const LineTable& table_;
  const std::vector<std::string>& file_names_;
  const std::vector<TypeCode> types_;
  std::vector<std::uint64_t> result_sizes_; // For each function; 0 if no call has returned a value.
  std::set<Id> hidden_results_;             // See Skeleton::Function.

  std::string source_;
  std::vector<Id> open_; // The variables whose blocks are open.
  std::vector<SecondPiece> awaited_;
};

} // namespace

std::string skeleton_source(const recording::Recording& recording, const LineTable& table,
                            const std::vector<std::string>& file_names) {
  return SkeletonWriter(recording, table, file_names).write();
}

} // namespace cldbg::replay
