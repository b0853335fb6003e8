#include "lib/debug/replay/skeleton_source.hpp"

#include "lib/observe/recording/layout.hpp"

#include <algorithm>
#include <fmt/core.h>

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

} // namespace

SkeletonSource::SkeletonSource(const recording::Recording& recording, const ProgramText& text,
                               const LineTable& table, const std::vector<std::string>& file_names)
    : program_(recording.program), text_(text), table_(table), file_names_(file_names),
      types_(text.type_declarations()), result_types_(program_.functions.size(), none) {
  for (const recording::History& history : recording.histories)
    for (const recording::Event& event : history.events)
      if (event.kind == recording::Event::Kind::leave && event.type != none)
        add_result(history, event);
}

void SkeletonSource::add_result(const recording::History& history, const recording::Event& event) {
  const Id function = program_.sites[event.id].function;
  result_types_[function] = event.type;
  if (!hidden_results_.contains(function) && !is_whole(history, event, program_.types[event.type]))
    hidden_results_.insert(function);
}

TypeForm SkeletonSource::form_of(Subject subject) const {
  const auto found = simplified_.find(subject);
  return found == simplified_.end() ? TypeForm::as_written : found->second;
}

bool SkeletonSource::simplify(const std::set<std::size_t>& refused_lines) {
  std::set<Subject> refused;
  for (const std::size_t line : refused_lines)
    if (const auto subject = line - 1 < subjects_.size() ? subjects_[line - 1] : std::nullopt;
        subject && form_of(*subject) != TypeForm::bytes)
      refused.insert(*subject);
  for (const Subject subject : refused)
    simplified_[subject] =
        form_of(subject) == TypeForm::as_written ? TypeForm::from_layout : TypeForm::bytes;
  return !refused.empty();
}

std::string SkeletonSource::name_of(Subject subject, const std::string& name) const {
  return fmt::format("{}{}{}{}", identifier_for(name, form_of(subject) != TypeForm::bytes),
                     name_suffix, subject.kind == Subject::Kind::function ? "f" : "v", subject.id);
}

std::string SkeletonSource::declaration_of(Id variable) const {
  const recording::Region& region = program_.regions[variable];
  const SourceType& type = program_.types[region.type];
  const Subject subject = {Subject::Kind::variable, variable};
  const std::string code = region.size == 0 ? opaque_type_code(type, variable)
                                            : type_code(type, region.spelling, form_of(subject));
  return code + " " + name_of(subject, region.name);
}

std::string SkeletonSource::size_check_of(Id variable) const {
  const recording::Region& region = program_.regions[variable];
  return size_check(name_of({Subject::Kind::variable, variable}, region.name), region.size);
}

SkeletonSource::Scope SkeletonSource::scope_of(const Line& line) const {
  std::multimap<std::size_t, Subject> by_offset;
  std::size_t offset = program_.sites[line.first_site].place.offset;
  for (Id id = line.innermost; id != none; id = program_.regions[id].outer)
    if (const auto& region = program_.regions[id]; region.role == Role::variable) {
      by_offset.emplace(region.place.offset, Subject{Subject::Kind::variable, id});
      offset = std::max<std::size_t>(offset, region.place.offset);
    }
  for (Id id = 0; id < types_.size() && types_[id].offset < offset; ++id)
    if (types_[id].is_in_function && offset <= types_[id].scope_end)
      by_offset.emplace(types_[id].offset, Subject{Subject::Kind::type, id});
  Scope scope;
  for (const auto& entry : by_offset)
    scope.push_back(entry.second);
  return scope;
}

void SkeletonSource::add(const std::string& line, std::optional<Subject> subject) {
  source_.append(line).append("\n");
  subjects_.push_back(subject);
}

void SkeletonSource::add_place(const recording::Place& place) {
  add(fmt::format("#line {} {}", std::clamp<std::uint32_t>(place.line, 1, INT32_MAX),
                  string_literal(file_names_[place.file])));
}

void SkeletonSource::add_declaration(Subject subject) {
  if (subject.kind == Subject::Kind::variable) {
    add_place(program_.regions[subject.id].place);
    add(declaration_of(subject.id) + "; " + size_check_of(subject.id), subject);
  } else if (form_of(subject) == TypeForm::as_written) {
    add(types_[subject.id].code, subject);
  }
}

void SkeletonSource::add_piece(Id line, bool is_second) {
  if (is_second) { // Only after another line does the compiler start a row of the line table.
    add(own_place);
    add("__asm__(\"nop\");");
  }
  add_place(program_.sites[table_.lines[line].first_site].place);
  add(fmt::format("__asm__(\"1: .fill {}, 1, 0x90; .pushsection {}; .quad {}, 1b; .popsection\");",
                  piece_size, pieces_section, 2 * std::uint64_t{line} + is_second));
}

void SkeletonSource::add_header(Id function) {
  const recording::Function& recorded = program_.functions[function];
  const Subject subject = {Subject::Kind::function, function};
  std::string result = "void";
  if (result_types_[function] != none) {
    const SourceType& type = program_.types[result_types_[function]];
    result = type_code(type, text_.result_type(recorded), form_of(subject));
    add(size_check(result, type.size), subject);
  }
  // Any unusual convention gives the function the attribute that SkeletonReader then changes.
  if (hidden_results_.contains(function))
    add("__attribute__((preserve_most))");
  add_place(recorded.place);
  add(fmt::format("{} {}(", result, name_of(subject, recorded.name)), subject);
  std::vector<Id> parameters;
  for (Id id = 0; id < program_.regions.size(); ++id)
    if (program_.regions[id].role == Role::parameter && program_.regions[id].function == function)
      parameters.push_back(id);
  for (const Id id : parameters) {
    add_place(program_.regions[id].place);
    add(declaration_of(id) + (id == parameters.back() ? "" : ","),
        Subject{Subject::Kind::variable, id});
  }
  add_place(recorded.place);
  add(parameters.empty() ? "void) {" : ") {");
  for (const Id id : parameters)
    add(size_check_of(id), Subject{Subject::Kind::variable, id});
}

// Goes out to DEPTH, and adds the second pieces that lie before OFFSET or in the blocks that end.
void SkeletonSource::leave_blocks(std::size_t depth, std::size_t offset) {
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
void SkeletonSource::add_function(Id function, Id& line) {
  add_header(function);
  for (; line < table_.lines.size() && table_.lines[line].function == function; ++line) {
    const Scope scope = scope_of(table_.lines[line]);
    leave_blocks(std::ranges::mismatch(open_, scope).in1 - open_.begin(),
                 program_.sites[table_.lines[line].first_site].place.offset);
    while (open_.size() < scope.size()) {
      add("{");
      add_declaration(open_.emplace_back(scope[open_.size()]));
    }
    add_piece(line, false);
    if (table_.lines[line].second_piece)
      awaited_.push_back({line, open_.size()});
  }
  leave_blocks(0, SIZE_MAX);
  add(own_place);
  add("}");
}

std::string SkeletonSource::write() {
  source_.clear();
  subjects_.clear();
  add("#pragma OPENCL EXTENSION cl_khr_fp16 : enable");
  add(own_place);
  for (Id id = 0; id < types_.size(); ++id)
    if (!types_[id].is_in_function)
      add_declaration({Subject::Kind::type, id});
  for (Id id = 0; id < program_.regions.size(); ++id)
    if (program_.regions[id].role == Role::program_variable)
      add_declaration({Subject::Kind::variable, id});
  for (Id function = 0, line = 0; function < program_.functions.size(); ++function)
    add_function(function, line);
  add(fmt::format("void {}(void) {{}}", launcher_name));
  return source_;
}

} // namespace cldbg::replay
