#include "lib/observe/instrument/checks/program.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/observe/instrument/rewriter.hpp"
#include "lib/observe/recording/layout.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <bit>
#include <fmt/core.h>
#include <utility>

namespace cldbg::instrument::checker {
namespace {

using TypeKind = SourceType::Kind;

constexpr std::size_t most_sites = 0xffff; // A stamp's tag holds one.

// Every access to a part of the type starts and ends at a multiple of 1 << this.
unsigned shift_for(const SourceType& type) {
  if (type.kind == TypeKind::other)
    return 0;
  unsigned shift = std::countr_zero(type.size | type.member_offset | 8);
  for (const SourceType& part : type.parts)
    shift = std::min(shift, shift_for(part));
  return shift;
}

bool is_data(const SourceType& type) {
  if (type.kind == TypeKind::array)
    return is_data(type.parts[0]);
  return type.kind != TypeKind::other && type.kind != TypeKind::image &&
         type.kind != TypeKind::sampler;
}

bool is_const(CXType type) {
  return clang_isConstQualifiedType(clang_getCanonicalType(type));
}

bool has_const_member(CXType type) {
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_ConstantArray)
    return has_const_member(clang_getArrayElementType(type));
  return type.kind == CXType_Record && std::ranges::any_of(fields_of(type), [](CXCursor field) {
           return is_const(clang_getCursorType(field)) ||
                  has_const_member(clang_getCursorType(field));
         });
}

} // namespace

bool is_aggregate(const SourceType& type) {
  return type.kind == TypeKind::structure || type.kind == TypeKind::union_type ||
         type.kind == TypeKind::array;
}

const SourceType& lane_type(const SourceType& type) {
  return type.kind == TypeKind::vector ? type.parts[0] : type;
}

std::size_t lanes_in(const SourceType& type) {
  return type.kind == TypeKind::vector ? type.count : 1;
}

// The comma drops the qualifiers and the address space.
std::string unqualified_type_of(const std::string& expression) {
  return "__typeof__((void)0, " + expression + ")";
}

CheckedProgram::CheckedProgram(const TranslationUnit& of_unit, const checks::PlanRequest& request,
                               const std::vector<CXCursor>& functions, bool with_roots)
    : unit(of_unit), allowed(request.allowed), has_wide_atomics(request.has_wide_atomics),
      knows_buffers(request.knows_buffers),
      lists_roots(with_roots), plan{.sites = {{}}, .names = {{}}} {
  for (const CXCursor function : functions)
    for_each_descendant(function, [&](CXCursor it) {
      if (it.kind == CXCursor_VarDecl || it.kind == CXCursor_ParmDecl)
        variables_.emplace(name_of(it), Span{span_of(it).end, span_of(function).end});
      if (it.kind != CXCursor_UnaryOperator || operator_of(unit, it) != "&")
        return;
      if (const CXCursor operand = without_transparent(operands_of(it).at(0));
          operand.kind == CXCursor_DeclRefExpr)
        pointed_to_.insert(clang_getCursorDefinition(operand));
    });
  if (lists_roots)
    turn_on("loses_pointers");
  if (checks(FaultKind::race))
    turn_on("checks_races");
  if (knows_buffers)
    turn_on("knows_buffers");
}

bool CheckedProgram::may_be_hidden(const std::string& name, CXCursor where) const {
  const auto [first, end] = variables_.equal_range(name);
  return std::any_of(first, end, [at = span_of(where).begin](const auto& variable) {
    return variable.second.begin <= at && at < variable.second.end;
  });
}

bool CheckedProgram::follows_values_in(AddressSpace space) const {
  return follows_values() &&
         (knows_buffers || space == AddressSpace::private_memory || space == AddressSpace::local);
}

bool CheckedProgram::uses_cells(AddressSpace space) {
  const bool follows = follows_values_in(space);
  if (!follows && (!checks(FaultKind::race) || space == AddressSpace::constant))
    return false;
  if (!has_wide_atomics) {
    const std::string reason = "the device lacks cl_khr_int64_base_atomics";
    add_gap(FaultKind::race, reason);
    if (follows)
      add_gap(FaultKind::uninitialised, reason);
    return false;
  }
  turn_on("has_cells");
  return plan.has_cells = true;
}

checks::SourceLine CheckedProgram::line_of(CXCursor cursor) const {
  const Place place = unit.place_at(span_of(cursor).begin);
  return {place.file, place.line};
}

// A call that is not evaluated must still fit its function's added parameters.
std::string CheckedProgram::as_written(CXCursor expression) const {
  const Span span = span_of(expression);
  Rewriter rewriter(unit.text(span));
  for_each_descendant(expression, [&](CXCursor it) {
    if (own_callee(it))
      rewriter.insert(span_of(it).end - 1 - span.begin,
                      clang_Cursor_getNumArguments(it) > 0 ? ", 0, 0" : "0, 0");
  });
  return rewriter.result();
}

Error CheckedProgram::refusal(CXCursor cursor, const std::string& what) const {
  const checks::SourceLine place = line_of(cursor);
  return error_at(place.file, place.line, "cannot check " + what);
}

std::size_t CheckedProgram::site(checks::Site site) {
  if (site.statement.line == 0)
    site.statement = statement;
  const auto [known, is_new] = sites_.emplace(site, plan.sites.size());
  if (is_new)
    plan.sites.push_back(site);
  if (known->second > most_sites)
    throw error_at(site.place.file, site.place.line,
                   fmt::format("cannot check more than {} places in one kernel", most_sites));
  return known->second;
}

std::size_t CheckedProgram::site(FaultKind kind, CXCursor cursor, const std::string& deed) {
  return site({.kind = kind, .deed = deed, .place = line_of(cursor)});
}

// TYPE is that of the object; a buffer is given as an array.
std::size_t CheckedProgram::name(std::string text, const SourceType& type) {
  const bool has_elements = type.kind == TypeKind::array || type.kind == TypeKind::vector;
  std::erase(text, '\n');
  const checks::ObjectName name = {std::move(text), has_elements ? type.parts[0].size : 0};
  const auto [known, is_new] = names_.emplace(name, plan.names.size());
  if (is_new)
    plan.names.push_back(name);
  return known->second;
}

void CheckedProgram::add_gap(FaultKind kind, const std::string& reason) {
  if (std::ranges::count(plan.gaps, kind, &checks::Gap::kind) == 0)
    plan.gaps.push_back({kind, reason});
}

Shadow& CheckedProgram::shadow_of(CXCursor declaration) {
  const auto known = shadows_.find(declaration);
  if (known != shadows_.end())
    return known->second;
  return shadows_.emplace(declaration, make_shadow(declaration)).first->second;
}

Shadow CheckedProgram::make_shadow(CXCursor declaration) {
  Shadow shadow = {.type = variable_layout(declaration), .number = shadows_.size()};
  if (declaration.kind != CXCursor_ParmDecl)
    shadow.space = space_of(clang_getCursorType(declaration));
  if (!is_data(shadow.type))
    return shadow;
  const bool is_private = shadow.space == AddressSpace::private_memory;
  const bool is_number = !is_aggregate(shadow.type) && shadow.type.kind != TypeKind::pointer;
  shadow.is_constant = is_number && shadow.space == AddressSpace::constant;
  shadow.form = is_private && !is_aggregate(shadow.type) && !pointed_to_.contains(declaration)
                    ? Shadow::Form::variables
                    : Shadow::Form::memory;
  if (is_private) {
    if (shadow.form == Shadow::Form::memory && follows_values())
      shadow.start = std::to_string(add_marks(shadow.type.size));
    return shadow;
  }
  if (shadow.space != AddressSpace::local && recording::holds_pointer(shadow.type))
    turn_on("has_unlisted_roots");
  if (shadow.space == AddressSpace::constant)
    return shadow;
  plan.is_repeatable &= shadow.space == AddressSpace::local;
  shadow.start = fmt::format("__cldbg_cells_{}", plan.variables.size());
  shadow.shift = fmt::format("__cldbg_shift_{}", plan.variables.size());
  plan.variables.push_back({name(name_of(declaration), shadow.type), shadow.space, shadow.type.size,
                            shift_for(shadow.type), true});
  return shadow;
}

std::size_t CheckedProgram::add_marks(std::size_t bytes) {
  return std::exchange(marks_, marks_ + bytes);
}

const std::string& CheckedProgram::result_marks(CXCursor function, std::size_t bytes) {
  std::string& marks = result_marks_[function];
  if (marks.empty())
    marks = std::to_string(add_marks(bytes));
  return marks;
}

void CheckedProgram::note_cast(const std::optional<Pointee>& from, const Pointee& to,
                               CXCursor cast) {
  casts_const_away_ |=
      !is_const(to.type) && to.space != AddressSpace::local && (!from || is_const(from->type));
  if (clang_Type_getAlignOf(to.type) > std::max(from ? clang_Type_getAlignOf(from->type) : 1, 1LL))
    turn_on("widens_pointers");
  const unsigned shift = shift_for(layout_of(to.type, cast));
  if (from && shift >= shift_for(layout_of(from->type, cast)))
    return;
  const std::string spelling = take(clang_getTypeSpelling(clang_getCanonicalType(to.type)));
  for (const AddressSpace space : {AddressSpace::global, AddressSpace::local})
    if (space == to.space || spelling.find("__generic") != spelling.npos) {
      unsigned& least = cast_shifts_.emplace(space, shift).first->second;
      least = std::min(least, shift);
    }
}

void CheckedProgram::add_parameter(CXCursor parameter) {
  SourceParameter described;
  read_parameter_type(parameter, described);
  if (described.access == "read_write")
    turn_on("has_read_write_images");
  if (described.access == "read_only")
    plan.read_images.push_back(plan.parameters.size());
  checks::Shadowed& memory = plan.parameters.emplace_back();
  memory.space = AddressSpace::private_memory;
  if (const auto target = pointee_of(parameter)) {
    const SourceType element = layout_of(target->type, parameter);
    memory = {.name = name(name_of(parameter), {.kind = TypeKind::array, .parts = {element}}),
              .space = target->space,
              .shift = shift_for(element),
              .needs_cells = !described.is_const};
  } else if (described.type.kind == TypeKind::image) {
    memory = {.name = name(name_of(parameter), {}), .needs_cells = described.access != "read_only"};
  }
}

void CheckedProgram::finish_plan() {
  plan.follows_buffers =
      follows_values_in(AddressSpace::global) && uses_cells(AddressSpace::global);
  if (knows_buffers && lists_roots)
    plan.shared_memory = {.name = name("shared virtual memory", {}),
                          .needs_cells = plan.has_cells && checks(FaultKind::race)};
  for (auto* list : {&plan.variables, &plan.parameters})
    for (checks::Shadowed& memory : *list) {
      if (const auto cast = cast_shifts_.find(memory.space); cast != cast_shifts_.end())
        memory.shift = std::min(memory.shift, cast->second);
      const bool may_race = memory.space == AddressSpace::global && checks(FaultKind::race) &&
                            (memory.needs_cells || casts_const_away_);
      memory.needs_cells = plan.has_cells && (may_race || memory.space == AddressSpace::local);
    }
}

std::string CheckedProgram::text_before() const {
  std::string text = fmt::format("#define __cldbg_mark_count {}\n#define __cldbg_root_count {}\n"
                                 "#define __cldbg_most_passed {}\n",
                                 marks_, roots_ + 1, most_passed_);
  if (plan.shared_memory.name != 0)
    text += fmt::format("#define __cldbg_shared_name {}\n#define __cldbg_parameter_count {}\n",
                        plan.shared_memory.name, plan.parameters.size());
  text += "#define __cldbg_scope_at(site) (";
  for (const auto& [site, number] : sites_)
    if (site.scope != checks::Site::Scope::device)
      text += fmt::format("site == {} ? {} : ", number, static_cast<int>(site.scope));
  text += "3)\n";
  for (const std::string& name : switches_)
    text += "#define __cldbg_" + name + "\n";
  const auto file = [](const char* name) {
    return read_text(data_folder() / "lib/observe/instrument/checks" / name);
  };
  for (const char* name : {"findings.cl", "accesses.cl", "arithmetic.cl", "copies.cl", "stamps.cl"})
    text += file(name);
  for (const char* space : {"global", "local"})
    text +=
        fmt::format("#define __cldbg_space __{0}\n#define __cldbg_own(name) __cldbg_{0}_##name\n"
                    "{1}#undef __cldbg_space\n#undef __cldbg_own\n",
                    space, file("cells.cl"));
  text += file("races.cl") + file("groups.cl");
  for (const std::string& instance : instances_)
    text += instance + "\n";
  return text;
}

void FunctionCode::step(const std::string& text) {
  if (!text.empty())
    steps_ += text + ", ";
}

std::string FunctionCode::apart(const std::function<void()>& make) {
  std::string outer = std::exchange(steps_, "");
  make();
  const std::string inner = take_steps();
  steps_ = std::move(outer);
  return inner;
}

// The inner parentheses keep a cast to a vector before them from taking the list as its lanes.
std::string FunctionCode::take_steps(const std::string& value) {
  if (steps_.empty() && !value.empty())
    return value;
  return "((" + std::exchange(steps_, "") + (value.empty() ? "(void)0" : value) + "))";
}

const std::string& FunctionCode::from_pool(const std::string& key,
                                           const std::function<std::string()>& make) {
  std::vector<std::string>& pool = pools_[key];
  const std::size_t at = in_use_[key]++;
  if (at == pool.size())
    pool.push_back(make());
  return pool[at];
}

std::string FunctionCode::temporary(const std::string& type) {
  return from_pool(type, [&] {
    std::string name = fmt::format("__cldbg_t{}", count_++);
    declarations += type + " " + name + "; ";
    return name;
  });
}

std::string FunctionCode::hold(const std::string& type, const std::string& value) {
  std::string name = temporary(type);
  step(name + " = " + value);
  return name;
}

std::string FunctionCode::struct_temporary(const SourceType& type, CXCursor where) {
  const std::string spelling =
      type.name.find('(') != type.name.npos || program_.may_be_hidden(type.name, where)
          ? unqualified_type_of(program_.as_written(where))
          : type.name;
  std::string name = fmt::format("__cldbg_t{}", count_++);
  struct_declarations += spelling + " " + name + "; ";
  return name;
}

// A struct with a const member can only be initialised.
void FunctionCode::set_struct(const std::string& to, const std::string& value, CXCursor where) {
  if (!has_const_member(clang_getCursorType(where)))
    return step(to + " = " + value);
  step(fmt::format(
      "({{ __typeof__({0}) __cldbg_made = {1}; __cldbg_copy_bytes((__private uchar*)&{0}, "
      "(const __private uchar*)&__cldbg_made, sizeof {0}); }})",
      to, value));
}

std::string FunctionCode::temporary_marks(std::size_t bytes) {
  return from_pool(std::to_string(bytes),
                   [&] { return std::to_string(program_.add_marks(bytes)); });
}

} // namespace cldbg::instrument::checker
