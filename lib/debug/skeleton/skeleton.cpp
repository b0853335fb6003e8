#include "lib/debug/skeleton/skeleton.hpp"

#include "lib/debug/skeleton/elf.hpp"
#include "lib/debug/skeleton/macros.hpp"
#include "lib/debug/skeleton/types.hpp"

#include <algorithm>
#include <cstddef>
#include <dwarf.h>
#include <set>
#include <utility>

namespace cldbg::skeleton {
namespace {

using Role = recording::Region::Role;

// The extension knows a skeleton by these. gdb takes the language from the unit's name too.
constexpr const char* producer = "cldbg skeleton";
constexpr const char* unit_name = "cldbg-skeleton.c";
constexpr const char* launcher_name = "cldbg_launch";

// The unit is the first of DWARF's files, which count from 1.
std::size_t file_number(Id file) {
  return file + 2;
}

// gdb knows this one, and so needs no table to unwind the stack.
std::string prologue() {
  return byte_string({0x55, 0x48, 0x89, 0xe5}); // push %rbp; mov %rsp, %rbp
}

// Calls the Guide whose address lies at GUIDE, and loads its Move.
std::string code_to_ask(Address guide) {
  return prologue() + byte_string({0x48, 0xb8}) + bytes_of(guide) + // mov $guide, %rax
         byte_string({
             0xff, 0x10,                                    // call *(%rax)
             0x4c, 0x8b, 0x58, offsetof(Move, destination), // into %r11
             0x4c, 0x8b, 0x50, offsetof(Move, operand),     // into %r10
             0x48, 0x8b, 0x50, offsetof(Move, rdx),         //
             0x0f, 0x10, 0x40, offsetof(Move, xmm0),        //
             0x0f, 0x10, 0x48, offsetof(Move, xmm1),        //
             0x48, 0x8b, 0x40, offsetof(Move, rax),         //
             0x5d, 0xc3,                                    // pop %rbp; ret
         });
}

// As skeleton.hpp lists it, for the address PIECE. The code to ask is the skeleton's first.
std::string code_of_piece(Address piece) {
  std::string code = byte_string({0x90, 0xe8});
  code += bytes_of(static_cast<std::int32_t>(code_address - (piece + code.size() + 4)));
  const auto jump_within_line = [&] {
    code += byte_string({0xeb, static_cast<int>(within_line - (code.size() + 2))});
  };
  code += byte_string({0x41, 0xff, 0xe3, 0x41, 0xff, 0xd2});
  jump_within_line();
  code += byte_string({0xf0, 0x41, 0x80, 0x0a, 0x00});
  jump_within_line();
  code += byte_string({0x41, 0x80, 0x3a, 0x00});
  jump_within_line();
  return code + byte_string({0xc9, 0xc3});
}

// Those of the program's scope, without tags.
std::set<std::string> names_of_program(const recording::Index& index) {
  using Kind = recording::DeclaredType::Kind;
  std::set<std::string> names;
  for (const recording::Function& function : index.functions)
    names.insert(function.name);
  for (const recording::Region& region : index.regions)
    if (region.role == Role::program_variable)
      names.insert(region.name);
  for (const recording::DeclaredType& type : index.declared_types) {
    if (type.scope.end == 0 && type.kind == Kind::alias)
      names.insert(type.name);
    if (type.scope.end == 0 && type.kind == Kind::enumeration)
      for (const recording::DeclaredType::Member& enumerator : type.members)
        names.insert(enumerator.name);
  }
  return names;
}

class SkeletonWriter {
public:
  SkeletonWriter(const recording::Index& index, const Plan& plan)
      : index_(index), plan_(plan), skeleton_{.table = make_line_table(index)} {
    skeleton_.pieces.resize(skeleton_.table.lines.size());
  }

  Skeleton write() {
    const Entries::Label size = entries_.new_label();
    entries_.open(DW_TAG_compile_unit,
                  {Entries::text(DW_AT_producer, producer), Entries::text(DW_AT_name, unit_name),
                   Entries::text(DW_AT_comp_dir, "/"), Entries::number(DW_AT_language, DW_LANG_C99),
                   Entries::start_of_code(first_function_), Entries::size_of_code(size),
                   Entries::start_of_section(DW_AT_stmt_list),
                   Entries::start_of_section(DW_AT_macro_info)});
    types_.emplace(index_, entries_).add_all();
    for (Id id = 0; id < index_.regions.size(); ++id)
      if (index_.regions[id].role == Role::program_variable)
        add_variable(id);
    for (Id function = 0; function < index_.functions.size(); ++function)
      add_function(function);
    entries_.close();
    entries_.set(size, here() - first_function_);

    // A frame whose %rbp is 0 is the outermost.
    skeleton_.launcher.entry = here();
    code_ += prologue() + byte_string({0x31, 0xed}); // xor %ebp, %ebp
    skeleton_.launcher.head = add_piece();
    code_ += byte_string({0x5d, 0xc3}); // pop %rbp; ret
    skeleton_.code = code_;
    skeleton_.file = elf_file(contents());
    return std::move(skeleton_);
  }

private:
  // Each has a block of its own, so that its scope starts where it does in the source.
  struct Declaration {
    std::uint32_t offset;
    Id variable = none, type = none; // It has one of them.
    bool operator==(const Declaration&) const = default;
  };
  struct Block {
    Declaration declaration;
    Address start;
    Entries::Label size;
  };
  struct SecondPiece {
    Id line;
    std::size_t depth;
  };

  Address here() const { return code_address + code_.size(); }

  ElfContents contents() const {
    std::vector<std::string> files = plan_.file_names;
    files.insert(files.begin(), unit_name);
    const Address launcher = skeleton_.launcher.entry;
    return {code_,
            plan_.guide ? 0 : skeleton_.functions[plan_.kernel].entry,
            {{"cldbg_ask", code_address, first_function_ - code_address},
             {launcher_name, launcher, here() - launcher}},
            {{".debug_info", entries_.info()},
             {".debug_abbrev", entries_.abbreviations()},
             {".debug_line", rows_.section(files, launcher)},
             {".debug_macinfo", macro_section()}}};
  }

  // The unit defines them on its first line, and includes each file on a further one.
  std::string macro_section() const {
    std::string section = byte_string({DW_MACINFO_start_file, 0, 1});
    for (const std::string& macro : macros_of(index_, plan_.definitions))
      section += byte_string({DW_MACINFO_define, 1}) + macro + '\0';
    for (Id file = 0; file < index_.files.size(); ++file)
      section += byte_string({DW_MACINFO_start_file}) + unsigned_number(file_number(file)) +
                 unsigned_number(file_number(file)) + byte_string({DW_MACINFO_end_file});
    return section + byte_string({DW_MACINFO_end_file, 0});
  }

  std::string location_of(Id id) const {
    const recording::Region& variable = index_.regions[id];
    std::string steps;
    if (variable.function != none) // Only then does gdb tie a display or a watchpoint to the scope.
      steps = byte_string({DW_OP_fbreg, 0, DW_OP_drop});
    steps += byte_string({DW_OP_const8u}) + bytes_of(plan_.regions[id]);
    if (!plan_.guide || variable.size == 0)
      return steps;
    // A skeleton describes no calls, so gdb cannot know a register's value at a function's entry.
    // An empty DW_OP_piece would mean the same, but GDB 13 aborts when it converts such a value.
    const std::string absent = byte_string({DW_OP_drop, DW_OP_GNU_entry_value, 1, DW_OP_reg0});
    return steps + byte_string({DW_OP_deref, DW_OP_dup, DW_OP_bra}) +
           bytes_of(static_cast<std::int16_t>(absent.size())) + absent;
  }

  void add_declaration(unsigned tag, Id id, Entries::Label type) {
    const recording::Region& variable = index_.regions[id];
    entries_.add(tag, {Entries::identifier(variable.name), Entries::type(type),
                       Entries::number(DW_AT_decl_file, file_number(variable.place.file)),
                       Entries::number(DW_AT_decl_line, variable.place.line),
                       Entries::location(DW_AT_location, location_of(id))});
  }

  void add_variable(Id id) {
    add_declaration(DW_TAG_variable, id, types_->of_variable(index_.regions[id]));
  }

  Address add_piece() {
    const Address piece = here();
    code_ += code_of_piece(piece);
    return piece;
  }

  void add_row(Id file, std::uint32_t line) { rows_.add_row(here(), file_number(file), line); }

  Address add_piece_of(const Line& line) {
    const recording::Place& place = index_.sites[line.first_site].place;
    add_row(place.file, place.line);
    return add_piece();
  }

  // Outermost first.
  std::vector<Declaration> declarations_of(const Line& line) const {
    std::vector<Declaration> declarations;
    for (Id id = line.innermost; id != none; id = index_.regions[id].outer)
      if (index_.regions[id].role == Role::variable)
        declarations.push_back({index_.regions[id].place.offset, id});
    for (const Id id : line.types)
      declarations.push_back({index_.declared_types[id].scope.begin, none, id});
    std::ranges::sort(declarations, {}, &Declaration::offset);
    return declarations;
  }

  void enter_block(const Declaration& declaration) {
    const Block& block = open_.emplace_back(Block{declaration, here(), entries_.new_label()});
    entries_.open(DW_TAG_lexical_block,
                  {Entries::start_of_code(block.start), Entries::size_of_code(block.size)});
    if (declaration.variable != none)
      add_variable(declaration.variable);
    else
      types_->declare(declaration.type);
  }

  // Goes out to DEPTH, and adds the second pieces that lie before OFFSET or in the blocks that end.
  void leave_blocks(std::size_t depth, std::size_t offset) {
    const std::vector<Line>& lines = skeleton_.table.lines;
    while (true) {
      while (!awaited_.empty() && awaited_.back().depth == open_.size() &&
             (open_.size() > depth || lines[awaited_.back().line].second_piece < offset)) {
        skeleton_.pieces[awaited_.back().line].second = add_piece_of(lines[awaited_.back().line]);
        awaited_.pop_back();
      }
      if (open_.size() == depth)
        return;
      entries_.close();
      entries_.set(open_.back().size, here() - open_.back().start);
      open_.pop_back();
    }
  }

  void add_line(Id id) {
    const Line& line = skeleton_.table.lines[id];
    const recording::Place& place = index_.sites[line.first_site].place;
    const std::vector<Declaration> wanted = declarations_of(line);
    leave_blocks(std::ranges::mismatch(open_, wanted, {}, &Block::declaration).in1 - open_.begin(),
                 place.offset);
    while (open_.size() < wanted.size())
      enter_block(wanted[open_.size()]);
    for (const std::uint32_t alias : line.aliases)
      add_row(place.file, alias);
    skeleton_.pieces[id].first = add_piece_of(line);
    if (line.second_piece)
      awaited_.push_back({id, open_.size()});
  }

  // Returns the label of its size. A line between functions means the next one, but GDB 16 moves no
  // breakpoint down past a function's DW_AT_decl_line. So only the line table has that line.
  Entries::Label open_function(Id id) {
    const recording::Function& function = index_.functions[id];
    const Plan::Result& result = plan_.results[id];
    const Entries::Label size = entries_.new_label();
    const Entries::Label type =
        result.size ? types_->of_object(function.result, result.size) : Entries::no_label;
    entries_.open(
        DW_TAG_subprogram,
        {Entries::identifier(function.name.empty() ? "unnamed" : function.name),
         Entries::type(type), Entries::flag(DW_AT_prototyped),
         Entries::number(DW_AT_calling_convention, result.is_hidden ? DW_CC_nocall : DW_CC_normal),
         Entries::number(DW_AT_decl_file, file_number(function.place.file)),
         Entries::start_of_code(here()), Entries::size_of_code(size),
         Entries::location(DW_AT_frame_base, byte_string({DW_OP_breg6, 0}))});
    add_outermost_names(id);
    return size;
  }

  // Outside its scope, gdb would take a variable's name for the host's, and the C library has an
  // index and a y0. So where the name means nothing else, it is a variable that has no place.
  void add_outermost_names(Id function) {
    std::map<std::string, Id> variables;
    std::set<std::string> parameters;
    for (Id id = 0; id < index_.regions.size(); ++id) {
      const recording::Region& it = index_.regions[id];
      if (it.function == function && it.role == Role::variable)
        variables.try_emplace(it.name, id);
      if (it.function == function && it.role == Role::parameter) {
        add_declaration(DW_TAG_formal_parameter, id, types_->of_variable(it));
        parameters.insert(it.name);
      }
    }
    for (const auto& [name, id] : variables)
      if (!parameters.contains(name) && !program_names_.contains(name))
        entries_.add(DW_TAG_variable, {Entries::identifier(name),
                                       Entries::type(types_->of_variable(index_.regions[id]))});
  }

  void add_function(Id id) {
    const recording::Function& function = index_.functions[id];
    const std::vector<Line>& lines = skeleton_.table.lines;
    const Address entry = here();
    const Entries::Label size = open_function(id);
    add_row(function.place.file, function.place.line);
    code_ += prologue();
    skeleton_.functions.push_back({entry, add_piece()});

    const Id first = next_line_;
    for (; next_line_ < lines.size() && lines[next_line_].function == id; ++next_line_)
      add_line(next_line_);
    leave_blocks(0, SIZE_MAX);
    // A breakpoint in a function without stops must not move down into the next one.
    if (next_line_ == first) {
      add_row(function.place.file, function.last_line);
      add_piece();
    }
    entries_.close();
    entries_.set(size, here() - entry);
  }

  const recording::Index& index_;
  const Plan& plan_;
  const std::set<std::string> program_names_ = names_of_program(index_);
  Skeleton skeleton_;
  std::string code_ = code_to_ask(plan_.guide);
  const Address first_function_ = here();
  Entries entries_;
  LineProgram rows_{first_function_};
  std::optional<Types> types_;
  Id next_line_ = 0;
  std::vector<Block> open_;
  std::vector<SecondPiece> awaited_;
};

} // namespace

Skeleton make_skeleton(const recording::Index& index, const Plan& plan) {
  return SkeletonWriter(index, plan).write();
}

Address Position::go_to(const Skeleton& skeleton, Id site) {
  const Id line = skeleton.table.line_of_site[site];
  if (line == none)
    return within_line;
  const bool is_first = skeleton.table.lines[line].first_site == site;
  if (std::exchange(line_, line) == line && !is_first)
    return within_line;
  const Skeleton::Pieces& pieces = skeleton.pieces[line];
  const bool is_stop = is_first && skeleton.table.lines[line].is_stop;
  const bool takes_second = !is_stop && pieces.second != 0;
  piece_ = takes_second ? pieces.second : pieces.first;
  return is_stop || takes_second ? 0 : within_line;
}

} // namespace cldbg::skeleton
