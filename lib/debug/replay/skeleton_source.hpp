// The source of a skeleton: a program that never runs, and gives gdb the debug information of the
// recorded one. It has that program's types, functions and variables, and a few bytes for each
// line.
//
//   int twice(int x) {       becomes     int twice(int x) {
//     int sum = x + x;                     #line 2 "k.cl"
//     return sum;                          asm(piece 0);
//   }                                      { int sum;
//                                            #line 3 "k.cl"
//                                            asm(piece 2); } }
#pragma once

#include "lib/debug/replay/lines.hpp"
#include "lib/debug/replay/type_code.hpp"

#include <map>
#include <set>

namespace cldbg::replay {

// This section has two 64-bit numbers for each piece of code: twice its line's id, plus one for a
// second piece; and its address.
constexpr std::string_view pieces_section = ".cldbg_pieces";
constexpr std::uint32_t piece_size = 4;
// It stands for whatever has called the kernel.
constexpr std::string_view launcher_name = "cldbg_launch";

// In the source, a function's or a variable's name ends in name_suffix and its id.
class SkeletonSource {
public:
  // FILE_NAMES has a printable name for each of the program's files. All must outlive it.
  SkeletonSource(const recording::Recording& recording, const ProgramText& text,
                 const LineTable& table, const std::vector<std::string>& file_names);

  std::string write();
  // The compiler has refused these lines of the last text. Returns whether the next one differs.
  bool simplify(const std::set<std::size_t>& refused_lines);

private:
  // What a line of the text declares.
  struct Subject {
    enum class Kind { type, variable, function };
    Kind kind;
    Id id;
    auto operator<=>(const Subject&) const = default;
  };
  using Scope = std::vector<Subject>; // Outermost first. Each has a block of its own.
  struct SecondPiece {
    Id line;
    std::size_t depth;
  };

  TypeForm form_of(Subject subject) const;
  std::string name_of(Subject subject, const std::string& name) const;
  std::string declaration_of(Id variable) const;
  std::string size_check_of(Id variable) const;
  Scope scope_of(const Line& line) const;

  void add(const std::string& line, std::optional<Subject> subject = std::nullopt);
  void add_result(const recording::History& history, const recording::Event& event);
  void add_place(const recording::Place& place);
  void add_declaration(Subject subject);
  void add_piece(Id line, bool is_second);
  void add_header(Id function);
  void add_function(Id function, Id& line);
  void leave_blocks(std::size_t depth, std::size_t offset);

  const recording::Program& program_;
  const ProgramText& text_;
  const LineTable& table_;
  const std::vector<std::string>& file_names_;
  std::vector<TypeDeclaration> types_;
  std::vector<Id> result_types_; // For each function; none if no call has returned a value.
  std::set<Id> hidden_results_;  // See Skeleton::Function.
  std::map<Subject, TypeForm> simplified_;

  std::string source_;
  std::vector<std::optional<Subject>> subjects_; // Of its lines.
  Scope open_;
  std::vector<SecondPiece> awaited_;
};

} // namespace cldbg::replay
