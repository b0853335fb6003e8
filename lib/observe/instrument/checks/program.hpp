// What the parts of the emitter share: the plan, each variable's shadow, and the code of the
// function at hand.
#pragma once

#include "lib/base/support/error.hpp"
#include "lib/observe/check/plan.hpp"
#include "lib/observe/instrument/syntax.hpp"

#include <map>
#include <set>

namespace cldbg::instrument::checker {

using FaultKind = checks::Kind;
using SiteRole = checks::Site::Role;

// How a variable's value is followed.
struct Shadow {
  enum class Form {
    none,      // An image, a sampler or an event.
    variables, // No pointer can lead to it, so further variables say all about its value.
    memory,    // It has marks if it is private, and cells if it is shared.
  };

  Form form = Form::none;
  SourceType type;
  AddressSpace space = AddressSpace::private_memory;
  std::size_t number = 0;
  bool is_constant = false;             // Its value is known when the program is compiled.
  std::string start = "0", shift = "0"; // Of its marks or cells.
  std::size_t root = 0;                 // It gets a number once a pointer leads to it.

  std::string unwritten() const { return "__cldbg_unwritten_" + std::to_string(number); }
  std::string object() const { return "__cldbg_object_" + std::to_string(number); }
  std::string at() const { return "__cldbg_at_" + std::to_string(number); }
};

class CheckedProgram {
public:
  // FUNCTIONS are those that the kernel reaches.
  CheckedProgram(const TranslationUnit& unit, const checks::PlanRequest& request,
                 const std::vector<CXCursor>& functions, bool lists_roots);

  const TranslationUnit& unit;
  const checks::Allowances allowed;
  const bool has_wide_atomics;
  const bool knows_buffers;
  const bool lists_roots; // See accesses.cl.
  checks::Plan plan;
  checks::SourceLine statement; // The one at hand.
  bool loses_pointers = false;

  bool checks(FaultKind kind) const { return !allowed.allows_all(kind); }
  bool follows_values() const { return checks(FaultKind::uninitialised); }
  // Whether a value that is read from this space may be unwritten.
  bool follows_values_in(AddressSpace space) const;
  // Whether accesses to this space go to cells.
  bool uses_cells(AddressSpace space);

  checks::SourceLine line_of(CXCursor cursor) const;
  std::string as_written(CXCursor expression) const;
  Error refusal(CXCursor cursor, const std::string& what) const;
  std::size_t site(checks::Site site);
  std::size_t site(FaultKind kind, CXCursor cursor, const std::string& deed);
  std::size_t name(std::string text, const SourceType& type);
  void add_gap(FaultKind kind, const std::string& reason);

  // Whether an earlier variable of that function has the name of a type.
  bool may_be_hidden(const std::string& name, CXCursor where) const;

  Shadow& shadow_of(CXCursor declaration);
  std::size_t add_marks(std::size_t bytes);
  // The first mark of the struct that a function returns.
  const std::string& result_marks(CXCursor function, std::size_t bytes);
  std::size_t add_root() { return ++roots_; }
  void pass(std::size_t values) { most_passed_ = std::max(most_passed_, values); }

  // A cell must not be larger than any access. So the cells of a space shrink for each cast that
  // leads there to smaller things.
  void note_cast(const std::optional<Pointee>& from, const Pointee& to, CXCursor cast);
  void add_parameter(CXCursor parameter);
  // Settles the sizes of the cells.
  void finish_plan();

  // The macro __cldbg_NAME, which turns a part of the files before the program on.
  void turn_on(const std::string& name) { switches_.insert(name); }
  // Lets the stamps tell sub-groups apart.
  void know_sub_groups() {
    plan.knows_sub_groups = true;
    turn_on("knows_sub_groups");
  }
  void instantiate(const std::string& macro_use) { instances_.insert(macro_use); }
  std::string text_before() const;

private:
  Shadow make_shadow(CXCursor declaration);

  std::multimap<std::string, Span> variables_; // Each with the rest of its function.
  CursorSet pointed_to_;
  CursorMap<Shadow> shadows_;
  CursorMap<std::string> result_marks_;
  std::map<checks::Site, std::size_t> sites_;
  std::map<checks::ObjectName, std::size_t> names_;
  std::map<AddressSpace, unsigned> cast_shifts_;
  std::set<std::string> switches_, instances_;
  bool casts_const_away_ = false;
  std::size_t marks_ = 1, roots_ = 0, most_passed_ = 1;
};

// An expression becomes a list of steps, which are evaluated in their order, and a text for its
// value that has no side effect.
class FunctionCode {
public:
  explicit FunctionCode(CheckedProgram& program) : program_(program) {}

  static constexpr std::string_view nothing = "(((void)0))"; // No steps.

  void step(const std::string& text);
  // The steps that MAKE adds, as one expression without a value.
  std::string apart(const std::function<void()>& make);
  // The steps so far, followed by VALUE if there is one.
  std::string take_steps(const std::string& value = "");

  std::string temporary(const std::string& type);
  // A temporary that is given the value now.
  std::string hold(const std::string& type, const std::string& value);
  std::string struct_temporary(const SourceType& type, CXCursor where);
  // The step that gives such a temporary, TO, the value of the expression at WHERE.
  void set_struct(const std::string& to, const std::string& value, CXCursor where);
  std::string temporary_marks(std::size_t bytes);
  void release_temporaries() { in_use_.clear(); }

  std::string declarations;        // For the function's start.
  std::string struct_declarations; // For the statement's, as their types may be local.

private:
  const std::string& from_pool(const std::string& key, const std::function<std::string()>& make);

  CheckedProgram& program_;
  std::string steps_;
  std::map<std::string, std::vector<std::string>> pools_;
  std::map<std::string, std::size_t> in_use_;
  std::size_t count_ = 0;
};

std::string unqualified_type_of(const std::string& expression);
bool is_aggregate(const SourceType& type);
const SourceType& lane_type(const SourceType& type);
std::size_t lanes_in(const SourceType& type);

} // namespace cldbg::instrument::checker
