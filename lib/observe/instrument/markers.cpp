#include "lib/observe/instrument/markers.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/observe/instrument/conditions.hpp"
#include "lib/observe/instrument/own_copies.hpp"
#include "lib/observe/instrument/rewriter.hpp"
#include "lib/observe/instrument/walk.hpp"
#include "lib/observe/recording/archive.hpp"
#include "lib/opencl/source/build_options.hpp"
#include "lib/opencl/source/inspect/definitions.hpp"
#include "lib/opencl/source/inspect/types.hpp"
#include "lib/opencl/source/line_directive.hpp"

#include <algorithm>
#include <cctype>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <set>

namespace cldbg::instrument {
namespace {

using Kind = Statement::Kind;
using nlohmann::json;

// The sound conditions of each site, by their bits.
using Tests = std::map<std::size_t, std::map<unsigned, CheckedCondition>>;

// Calls that are inserted together, as one expression.
using Calls = std::vector<std::string>;

// How that expression joins the code after it. With CALLS for the expression:
//
//   x = 1;            becomes   CALLS; x = 1;
//   if (c) x = 1;     becomes   if (c) CALLS, x = 1;
//   if (c) return;    becomes   if (c) if (CALLS, 0) {} else return;
struct Joint {
  std::string_view before, after;
};
constexpr Joint as_statement = {"", ";"};
constexpr Joint as_operand = {"", ", "};
constexpr Joint as_omitted_test = {"", ", 1"};
constexpr Joint as_condition = {" if (", ", 0) {} else "};

Joint joint_for(const Statement& statement) {
  if (statement.is_in_block)
    return as_statement;
  return statement.kind == Kind::expression ? as_operand : as_condition;
}

// Whether it may not run though its parent does: it is the body of an "if", a "switch" or a loop,
// or a block within an expression.
bool is_branch(const Statement& statement) {
  const Statement* parent = statement.parent;
  return parent && (parent->is_loop() || parent->kind == Kind::if_else ||
                    parent->kind == Kind::switch_cases || statement.gives_value);
}

bool returns_nothing(const Function& function) {
  return function.is_kernel ||
         clang_getCanonicalType(clang_getCursorResultType(function.cursor)).kind == CXType_Void;
}

bool calls_definition(CXCursor call) {
  return clang_getCursorDefinition(clang_getCursorReferenced(call)).kind == CXCursor_FunctionDecl;
}

// Whether it calls a built-in function for sub-groups, and hides none by a parameter's name.
bool uses_sub_groups(const Function& function) {
  bool calls = false, hides = false;
  for_each_descendant(function.cursor, [&](CXCursor it) {
    if (it.kind != CXCursor_CallExpr && it.kind != CXCursor_ParmDecl)
      return;
    const std::string name = name_of(it);
    if (it.kind == CXCursor_ParmDecl)
      hides |= name.starts_with("get_");
    else if (name.starts_with("get_sub_group_") || name.starts_with("sub_group_") ||
             name.starts_with("intel_sub_group_"))
      calls |= !calls_definition(it);
  });
  return calls && !hides;
}

// Empty unless a copy of the function's result is as good as the result, as it may not be in C++.
std::string result_type_of(const Function& function) {
  const CXType type = clang_getCursorResultType(function.cursor);
  if (function.cursor.kind != CXCursor_FunctionDecl || returns_nothing(function) ||
      !clang_isPODType(type))
    return "";
  return take(clang_getTypeSpelling(type));
}

// PoCL 3 cannot link a function that it keeps for gdb to call if that asks about the work-item. The
// markers know the answers too, so a condition in such a function asks them.
std::string asking_markers(std::string code) {
  for (const std::string name :
       {"get_global_id", "get_local_id", "get_group_id", "get_local_size", "get_global_size",
        "get_num_groups", "get_global_offset", "get_work_dim"})
    for (std::size_t at = code.size(); (at = code.rfind(name, at - 1)) != code.npos;)
      if (!std::isalnum(static_cast<unsigned char>(code[at - 1])) && code[at - 1] != '_')
        code.insert(at, "__cldbg_");
  return code;
}

class MarkerEmitter : public Hooks {
public:
  explicit MarkerEmitter(const TranslationUnit& unit, Tests tests = {})
      : unit_(unit), tests_(std::move(tests)), rewriter_(unit.text()),
        outline_(walk(indexer_, *this)) {}

  const Anchor& anchor(std::size_t site) const { return outline_.anchors.at(site); }

  std::string text() const { return rewriter_.result(); }

  // For the extension's core/programs.py.
  json tables() const {
    json tables = {
        {"functions", json::array()}, {"sites", json::array()}, {"variables", json::array()}};
    for (const Function& it : outline_.functions)
      tables["functions"].push_back({{"name", it.name},
                                     {"file", it.file},
                                     {"first_line", it.first_line},
                                     {"last_line", it.last_line},
                                     {"is_kernel", it.is_kernel},
                                     {"has_barriers", it.has_barriers},
                                     {"start_site", it.start_site}});
    for (const recording::Site& it : index_.sites)
      tables["sites"].push_back({{"function", it.function},
                                 {"file", index_.files[it.place.file].name},
                                 {"first_line", it.place.line},
                                 {"last_line", it.last_line},
                                 {"is_stop", index_.is_stop(it)}});
    for (const recording::Region& it : index_.regions)
      tables["variables"].push_back(
          {{"function", it.function == none ? json() : json(it.function)},
           {"name", it.name},
           {"size", it.size},
           {"is_parameter", it.role == recording::Region::Role::parameter},
           {"is_private", it.is_private()},
           {"is_local", it.space == AddressSpace::local}});
    return tables;
  }

  // For lib/debug/shadow/programs.cpp.
  std::string encoded_index(const std::string& definitions) {
    indexer_.add_declared_types();
    std::vector<SourceType> results;
    for (const Function& it : outline_.functions) {
      const CXType type = clang_getCursorResultType(it.cursor);
      SourceType& result = results.emplace_back();
      if (!result_type_of(it).empty())
        result = layout_of(type, it.cursor);
      else if (!returns_nothing(it))
        result.size = std::max(clang_Type_getSizeOf(type), 0LL); // Its kind stays "other".
    }
    recording::Encoder encoder;
    encoder(index_.files, index_.types, index_.declared_types, index_.functions, index_.regions,
            index_.sites, results, definitions);
    return encoder.bytes;
  }

  std::string file_scope_publisher() const {
    std::string calls;
    for (Id id = 0; id < index_.regions.size(); ++id)
      if (const recording::Region& it = index_.regions[id];
          it.role == recording::Region::Role::program_variable && it.size > 0)
        calls += fmt::format("__cldbg_file_scope_at({}, __cldbg_address_of({}));", id, it.name);
    return "__cldbg_marker __cldbg_publish_file_scope(void) {" + calls + "}\n";
  }

private:
  void enter_function(const Function& function) override {
    function_ = &function;
    published_.clear();
    copy_changed_parameters(unit_, function, rewriter_);
    // Unless it is "used", PoCL 3 may fit a function to the arguments of its callers, and a call
    // from gdb would go wrong. The runtime's description of any other could only mislead.
    if (const unsigned start = span_of(function.cursor).begin; callable_.contains(start))
      rewriter_.insert(start, "__attribute__((used)) ");
    else if (function.cursor.kind == CXCursor_FunctionDecl && !unit_.is_cxx())
      rewriter_.insert(start, "__attribute__((nodebug)) ");
    if (function.is_kernel)
      insert(function.entry, {function.is_called ? "__cldbg_start(1)" : "__cldbg_start(0)"},
             as_statement);
    if (function.may_switch)
      insert(function.entry,
             {function.has_barriers ? "__cldbg_ask_for_row()" : "__cldbg_inherit_row()"},
             as_statement);
    insert(function.entry, {call_about_function("enter")}, as_statement);
    if (uses_sub_groups(function))
      insert(function.entry, {"__cldbg_ask_for_sub_group(" + own_row() + ")"}, as_statement);
    if (const std::string type = result_type_of(function); !type.empty())
      rewriter_.insert(function.entry, "typedef __typeof__(" + type + ") __cldbg_result_t;");
  }

  void declare(const Variable& variable, const Statement*) override {
    if (function_->is_kernel && variable.is_parameter && variable.region != none &&
        variable.type.kind == SourceType::Kind::pointer)
      insert(function_->entry,
             {fmt::format("__cldbg_argument({}, {})", variable.region, variable.name)},
             as_statement);
  }

  void enter_statement(const Statement& statement, const Scope& scope) override {
    if (is_branch(statement)) {
      before_branches_.push_back(published_);
      forget_addresses_at(*statement.parent);
    }
    // A jump to the label passes over the code that has published the variables so far.
    if (statement.kind == Kind::label) {
      published_.clear();
      std::ranges::fill(before_branches_, published_);
    }
    if (statement.site == none)
      return;
    const unsigned start = statement.span.begin;
    insert(start, calls_at(statement.site, start, scope), joint_for(statement));
    forget_addresses_at(statement);
    if (statement.kind != Kind::function_return)
      return;
    if (const auto values = operands_of(statement.cursor); values.empty() || !can_follow(values[0]))
      insert(start, calls_at_end(start, scope, "leave"), joint_for(statement));
  }

  void mark_loop_head(Id site, const Statement& loop, const Scope& scope, Joint joint) {
    const unsigned offset = index_.sites[site].place.offset;
    forget_addresses_at(loop);
    insert(offset, calls_at(site, offset, scope), joint);
  }

  void omitted_test(Id site, const Statement& loop, const Scope& scope) override {
    mark_loop_head(site, loop, scope, as_omitted_test);
  }

  bool enter_expression(const Expression& expression, const Scope& scope) override {
    if (expression.site != none) {
      // A step stands before the loop's body, but runs after it.
      const std::set<std::size_t> before = published_;
      mark_loop_head(expression.site, expression.statement, scope, as_operand);
      if (expression.role == Expression::Role::loop_step)
        published_ = before;
    }
    // "return x;" becomes "return ({ T result = (x); tell(&result); result; });", for "finish".
    if (expression.role == Expression::Role::returned && can_follow(expression.cursor))
      rewriter_.insert(expression.span.begin,
                       returns_nothing(*function_) ? " (" : " ({ __cldbg_declare_result = (");
    // After a cast to a vector, bare parentheses would make a literal.
    if (is_call_on_later_line(expression))
      rewriter_.insert(expression.span.begin,
                       fmt::format(" __builtin_choose_expr(1, (__cldbg_open_call({}, {}), ",
                                   own_row(), expression.call_site));
    if (may_return_to_another(expression))
      rewriter_.insert(expression.span.begin,
                       " __builtin_choose_expr(1, ({ __auto_type __cldbg_got = ");
    return true;
  }

  // Intel's runtime changes over as such a call returns, and its result may be stored before the
  // next site. A watchpoint must know whose store that is.
  bool may_return_to_another(const Expression& call) const {
    if (!call.is_call_with_barrier || call.role == Expression::Role::statement ||
        !function_->may_switch || unit_.is_cxx())
      return false;
    const CXTypeKind result = clang_getCanonicalType(clang_getCursorType(call.cursor)).kind;
    return result != CXType_Void && result != CXType_OCLEvent;
  }

  // A backtrace shows the line of such a call, and otherwise that of its statement.
  bool is_call_on_later_line(const Expression& call) const {
    if (call.call_site == none || unit_.is_cxx() || !calls_definition(call.cursor))
      return false;
    const Expression* whole = &call;
    while (whole->parent)
      whole = whole->parent;
    const Id start = whole->site != none ? whole->site : call.statement.site;
    return start != none &&
           index_.sites[start].place.line != index_.sites[call.call_site].place.line;
  }

  void leave_expression(const Expression& expression, const Scope& scope) override {
    if (may_return_to_another(expression))
      rewriter_.insert(expression.span.end, "; __cldbg_resume(&__cldbg_row); __cldbg_got; }), 0)");
    if (is_call_on_later_line(expression))
      rewriter_.insert(expression.span.end, "), 0)");
    if (expression.role != Expression::Role::returned || !can_follow(expression.cursor))
      return;
    const unsigned keyword = expression.statement.span.begin;
    if (returns_nothing(*function_))
      insert(expression.span.end, calls_at_end(keyword, scope, "leave"), {", ", ")"});
    else
      insert(expression.span.end, calls_at_end(keyword, scope, "return"), {"); ", "; })"});
  }

  // Whether code can run between the evaluation of this returned value and the return.
  bool can_follow(CXCursor value) const {
    return !unit_.text(span_of(value)).starts_with('{') &&
           (returns_nothing(*function_) || !result_type_of(*function_).empty());
  }

  std::string call_about_function(std::string_view marker) const {
    return fmt::format("__cldbg_{}({}, {}, {})", marker, own_row(), function_->number,
                       function_->start_site);
  }

  bool stops_at_end() const { return index_.functions[function_->number].stops_at_end; }

  void leave_statement(const Statement& statement, const Scope& scope) override {
    if (statement.kind == Kind::block)
      mark_closing_brace(statement, scope);
    forget_addresses_at(statement);
    // What a branch has published is not known to the code after it.
    if (is_branch(statement)) {
      published_ = std::move(before_branches_.back());
      before_branches_.pop_back();
    }
  }

  void mark_closing_brace(const Statement& block, const Scope& scope) {
    const unsigned brace = block.span.end - 1;
    if (!block.parent && stops_at_end())
      insert(brace, calls_at_end(brace, scope, "leave"), as_statement);
    else if (function_->may_switch && !block.gives_value)
      insert(brace, {"__cldbg_resume(&__cldbg_row)"}, as_statement);
  }

  // The work-item comes to the closing brace once it has the result.
  Calls calls_at_end(unsigned offset, const Scope& scope, std::string_view last_marker) {
    Calls calls = stops_at_end() ? calls_at(function_->end_site, offset, scope) : Calls();
    calls.push_back(call_about_function(last_marker));
    return calls;
  }

  // A runtime may move variables at a barrier, and drops those that are not used after it.
  void forget_addresses_at(const Statement& statement) {
    if (function_->may_switch && statement.reaches_barrier)
      published_.clear();
  }

  std::string own_row() const { return function_->may_switch ? "&__cldbg_row" : "0"; }

  // With conditions: __cldbg_tested_site(ROW, 7, 2, (ASKS && __cldbg_answer(CONDITION)) * 2)
  std::string call_for_site(Id number, unsigned offset) const {
    const std::string site = own_row() + ", " + std::to_string(number);
    const std::string marked =
        site + (index_.sites[number].loop.end > 0 ? " + __cldbg_in_loop_head" : "");
    if (!tests_.contains(number))
      return "__cldbg_site(" + marked + ")";
    unsigned compiled = 0;
    std::string held = "0";
    for (const auto& [bit, condition] : tests_.at(number)) {
      compiled |= bit;
      const std::string code = condition.code_at(offset);
      const bool is_kept = callable_.contains(span_of(function_->cursor).begin);
      held += fmt::format(" | (__cldbg_asks({0}, {1}) && __cldbg_answer({2})) * {1}", site, bit,
                          is_kept ? asking_markers(code) : code);
    }
    return fmt::format("__cldbg_tested_site({}, {}, {})", marked, compiled, held);
  }

  // The calls of SITE, for the code at OFFSET.
  Calls calls_at(Id site, unsigned offset, const Scope& scope) {
    Calls calls;
    for (const Variable* variable : scope.visible())
      if (variable->is_addressable && variable->region != none &&
          published_.insert(variable->number).second)
        calls.push_back(fmt::format("__cldbg_publish({}, {}, {})", own_row(), variable->region,
                                    variable->name));
    calls.push_back(call_for_site(site, offset));
    return calls;
  }

  void insert(unsigned offset, const Calls& calls, Joint joint) {
    rewriter_.insert(offset,
                     fmt::format("{}{}{}", joint.before, fmt::join(calls, ", "), joint.after));
  }

  const TranslationUnit& unit_;
  const Tests tests_;
  const std::set<unsigned> callable_ = callable_functions(unit_);
  Rewriter rewriter_;
  recording::Index index_;
  Indexer indexer_{unit_, index_};
  const Function* function_ = nullptr;
  std::set<std::size_t> published_; // The variables whose present address the debugger knows.
  std::vector<std::set<std::size_t>> before_branches_;
  const Outline outline_; // Last, as the walk that makes it uses all of the above.
};

std::string one_line(const json& value) {
  return value.dump(-1, ' ', true, json::error_handler_t::replace);
}

// The lines of the user's files are the skeleton's alone, or a breakpoint would stop in both. The
// extension finds a program's callable functions by the file's name that they get instead.
std::string marked_file_of(const MarkerEmitter& plain) {
  return fmt::format("cldbg-marked-{:x}.cl", std::hash<std::string>{}(plain.text()));
}

bool assumes_finite(const ParsedSource& source) {
  return std::ranges::any_of(split_options(source.options()), [](const std::string& option) {
    return option == "-cl-fast-relaxed-math" || option == "-cl-finite-math-only";
  });
}

std::string whole_text(const MarkerEmitter& emitter, const std::string& marked_file) {
  const fs::path folder = data_folder() / "lib/debug/shadow";
  std::string text = line_directive(marked_file, 1) + read_text(folder / "state.h") +
                     read_text(folder / "markers.cl");
  const std::string program = emitter.text();
  for (const std::string_view line : split(program, '\n'))
    if (!line.starts_with("#line "))
      text.append(line).append("\n");
  return text + emitter.file_scope_publisher();
}

} // namespace

Emitted add_marker_calls(const TranslationUnit& unit) {
  const MarkerEmitter emitter(unit);
  return {emitter.text(), one_line(emitter.tables())};
}

Emitted emit_markers(const ParsedSource& source) {
  MarkerEmitter emitter(source.unit());
  const std::string definitions = source.definitions(), marked_file = marked_file_of(emitter);
  json tables = emitter.tables();
  tables.update({{"user_names", source.user_names()},
                 {"definitions", definitions},
                 {"marked_file", marked_file}});
  return {whole_text(emitter, marked_file),
          one_line(tables) + "\n" + emitter.encoded_index(definitions)};
}

Emitted emit_markers_with_conditions(const ParsedSource& source, const std::string& request) {
  const MarkerEmitter plain(source.unit());
  json wanted = json::parse(request);
  std::vector<Condition> conditions;
  for (const json& it : wanted)
    conditions.push_back({it.at("text"), plain.anchor(it.at("site"))});
  const std::vector<CheckedCondition> checked = check_conditions(source, conditions);
  Tests tests;
  for (std::size_t at = 0; at < checked.size(); ++at) {
    using Verdict = CheckedCondition::Verdict;
    wanted[at]["cause"] = checked[at].cause;
    wanted[at]["has_effect"] = checked[at].verdict == Verdict::has_effect;
    if (checked[at].verdict == Verdict::sound && checked[at].has_floats && assumes_finite(source))
      wanted[at]["cause"] = "the build's options let the compiler rule out NaNs and infinities";
    else if (checked[at].verdict == Verdict::sound)
      tests[wanted[at].at("site")][wanted[at].at("bit")] = checked[at];
  }
  const MarkerEmitter emitter(source.unit(), std::move(tests));
  return {whole_text(emitter, marked_file_of(plain)), one_line(wanted)};
}

} // namespace cldbg::instrument
