#include "lib/observe/instrument/markers.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/observe/instrument/conditions.hpp"
#include "lib/observe/instrument/file_scope.hpp"
#include "lib/observe/instrument/rewriter.hpp"
#include "lib/observe/instrument/walk.hpp"
#include "lib/observe/recording/archive.hpp"
#include "lib/opencl/source/inspect/definitions.hpp"
#include "lib/opencl/source/line_directive.hpp"

#include <cctype>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <set>

namespace cldbg::instrument {
namespace {

using Kind = Statement::Kind;
using nlohmann::json;

// The sound conditions of each site, by their bits.
using Tests = std::map<std::size_t, std::map<unsigned, CheckedCondition>>;

// Calls that are inserted together, as one expression. Code on line 0 is on no line, so that
// breakpoints and steps stop after the hidden calls.
struct Calls {
  std::vector<std::string> hidden;
  std::vector<std::string> on_line;
  Place place;
};

// How that expression joins the code after it. With CALLS for the expression:
//
//   x = 1;            becomes   CALLS; x = 1;
//   if (c) x = 1;     becomes   if (c) CALLS, x = 1;
//   if (c) return;    becomes   if (c) if ((void)0, CALLS, 0) {} else return;
//
// The opening text keeps its line, as Clang aborts on a scope that starts on line 0.
struct Joint {
  std::string_view before, after;
};
constexpr Joint as_statement = {"", ";"};
constexpr Joint as_operand = {"", ", "};
constexpr Joint as_omitted_test = {"", ", 1"};
constexpr Joint as_condition = {" if ((void)0, ", ", 0) {} else "};

Joint joint_for(const Statement& statement) {
  if (statement.is_in_block)
    return as_statement;
  return statement.kind == Kind::expression ? as_operand : as_condition;
}

std::string go_to(const Place& place, const Place& from) {
  if (place.file != from.file)
    return "\n" + line_directive(place.file, place.line);
  return "\n#line " + std::to_string(place.line) + "\n";
}

json lines_of(const Stretch& it) {
  return {{"file", it.file}, {"first_line", it.first_line}, {"last_line", it.last_line}};
}

std::string with_commas(const std::vector<std::string>& calls) {
  std::string text;
  for (const std::string& call : calls)
    text += (text.empty() ? "" : ", ") + call;
  return text;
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

  json index() const {
    json index = {{"functions", json::array()},
                  {"sites", json::array()},
                  {"variables", json::array()},
                  {"layouts", json::array()}};
    for (const Function& it : outline_.functions) {
      json& function = index["functions"].emplace_back(json{{"name", it.name},
                                                            {"is_kernel", it.is_kernel},
                                                            {"has_barriers", it.has_barriers},
                                                            {"start_site", it.start_site}});
      function["stretches"] = stretches_of({span_of(it.cursor).begin, it.body.end});
    }
    for (const recording::Site& it : index_.sites)
      index["sites"]
          .emplace_back(lines_of({index_.files[it.place.file].name, it.place.line, it.last_line}))
          .update({{"function", it.function},
                   {"offset", it.place.offset},
                   {"is_stop", index_.is_stop(it)},
                   {"is_in_loop_head", it.loop.end > 0}});
    recording::Encoder stops; // For cldbg_stops_at, which asks recording::Stops.
    stops(index_.files, index_.functions, index_.sites);
    std::string digits;
    for (const unsigned char byte : stops.bytes)
      digits += fmt::format("{:02x}", byte);
    index["stops"] = digits;
    std::map<std::string, std::size_t> layouts;
    for (const Variable& it : outline_.variables) {
      const auto [layout, is_new] = layouts.emplace(type_to_json(it.type), layouts.size());
      if (is_new)
        index["layouts"].push_back(json::parse(layout->first));
      index["variables"].push_back({{"function", it.function},
                                    {"name", it.name},
                                    {"stretches", stretches_of(it.scope)},
                                    {"start", it.scope.begin},
                                    {"end", it.scope.end},
                                    {"is_parameter", it.is_parameter},
                                    {"is_private", it.space == AddressSpace::private_memory},
                                    {"is_addressable", it.is_addressable},
                                    {"layout", layout->second}});
    }
    return index;
  }

  // A cast puts its type into the debug information, where no runtime's passes lose it.
  std::string greeting(const std::string& id) const {
    std::string typedefs;
    std::string casts = "(void)(struct __cldbg_state*)0;" + casts_to_all_types(unit_);
    const auto keep_type = [&](const char* prefix, std::size_t number, const std::string& type) {
      const std::string name = prefix + id + "_" + std::to_string(number);
      typedefs += "typedef __typeof__(" + type + ") " + name + ";\n";
      casts += "(void)(" + name + "*)0;";
    };
    for (const Variable& variable : outline_.variables)
      if (!variable.type_name.empty())
        keep_type("__cldbg_type_", variable.number, variable.type_name);
    std::string words = id + "UL, (size_t)__cldbg_unit";
    for (std::size_t number = 0; const FileScopeVariable& variable : file_scope_variables(unit_)) {
      keep_type("__cldbg_global_", number++, variable.type_name);
      words += ", (size_t)&" + variable.name;
    }
    return typedefs + "__cldbg_static void __cldbg_hello(void) {" + casts +
           "volatile ulong __cldbg_greeting[] = {" + words +
           "}; __cldbg_event(); (void)__cldbg_greeting[0];}\n";
  }

private:
  json stretches_of(Span span) const {
    json stretches = json::array();
    for (const Stretch& stretch : unit_.stretches(span))
      stretches.push_back(lines_of(stretch));
    return stretches;
  }

  void enter_function(const Function& function) override {
    function_ = &function;
    published_.clear();
    // Or else PoCL 3 may fit it to the arguments of its callers, and a call from gdb would go
    // wrong.
    if (const unsigned start = span_of(function.cursor).begin; callable_.contains(start))
      rewriter_.insert(start, "__attribute__((used)) ");
    if (function.is_kernel)
      insert(function.entry, {{function.is_called ? "__cldbg_start(1)" : "__cldbg_start(0)"}},
             as_statement);
    if (function.may_switch)
      insert(function.entry,
             {{function.has_barriers ? "__cldbg_ask_for_row()" : "__cldbg_inherit_row()"}},
             as_statement);
    if (const std::string type = result_type_of(function); !type.empty())
      rewriter_.insert(function.entry, "typedef __typeof__(" + type + ") __cldbg_result_t;");
  }

  void declare(const Variable& variable, const Statement*) override {
    if (function_->is_kernel && variable.is_parameter && variable.is_addressable &&
        variable.type.kind == SourceType::Kind::pointer)
      insert(function_->entry,
             {{"__cldbg_argument(" + std::to_string(variable.number) + ", " + variable.name + ")"}},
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
    insert(start, calls_at(statement.site, start, announcement_of(statement), scope),
           joint_for(statement));
    forget_addresses_at(statement);
    if (statement.kind == Kind::function_return && stops_at_end())
      lead_to_end(statement, scope);
  }

  // The work-item comes to the closing brace once it has the result. The jump and the store that
  // follow have the line of the word "return", which therefore moves to the brace's line too.
  void lead_to_end(const Statement& statement, const Scope& scope) {
    const unsigned keyword = statement.span.begin;
    const std::vector<CXCursor> values = operands_of(statement.cursor);
    if (values.empty() || !can_follow(values[0]))
      insert(keyword, calls_at_end(keyword, scope),
             statement.is_in_block ? as_statement : as_condition);
    const Place own = unit_.place_at(keyword), brace = unit_.place_at(function_->body.end - 1);
    rewriter_.insert(keyword, go_to(brace, own));
    rewriter_.insert(unit_.tokens_from(keyword).front().end(), go_to(own, brace));
  }

  void mark_loop_head(Id site, const Statement& loop, const Scope& scope, Joint joint) {
    const unsigned offset = index_.sites[site].place.offset;
    forget_addresses_at(loop);
    insert(offset, calls_at(site, offset, announcement_of(loop), scope), joint);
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
    if (expression.role != Expression::Role::returned)
      return true;
    // "return x;" becomes "return ({ T result = (x); tell(&result); result; });", for "finish".
    if (can_follow(expression.cursor))
      rewriter_.insert(expression.span.begin,
                       returns_nothing(*function_) ? " (" : " ({ __cldbg_declare_result = (");
    else if (!unit_.text(expression.span).starts_with('{'))
      rewriter_.insert(expression.span.begin, " __cldbg_return_at(" + caller() + ", 0, 0), ");
    return true;
  }

  void leave_expression(const Expression& expression, const Scope& scope) override {
    if (expression.role != Expression::Role::returned || !can_follow(expression.cursor))
      return;
    const unsigned end = expression.span.end;
    const bool is_void = returns_nothing(*function_);
    rewriter_.insert(end, is_void ? ", " : "); ");
    const std::string rest = is_void ? "(void)0)" : "__cldbg_return(" + caller() + "); })";
    if (stops_at_end())
      insert(end, calls_at_end(expression.statement.span.begin, scope),
             {"", (is_void ? ", " : "; ") + rest});
    else
      rewriter_.insert(end, rest);
  }

  // Whether code can run between the evaluation of this returned value and the return.
  bool can_follow(CXCursor value) const {
    return !unit_.text(span_of(value)).starts_with('{') &&
           (returns_nothing(*function_) || !result_type_of(*function_).empty());
  }

  std::string caller() const { return own_row() + ", " + std::to_string(function_->start_site); }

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
      insert(brace, calls_at_end(brace, scope), as_statement);
    else if (function_->may_switch && !block.gives_value)
      insert(brace, {{"__cldbg_resume(&__cldbg_row)"}}, as_statement);
  }

  // Only the debugger can tell whether a kernel that is also called as a function ends a work-item.
  Calls calls_at_end(unsigned offset, const Scope& scope) {
    const char* last = "__cldbg_announce(__cldbg_on_other)";
    if (function_->is_kernel)
      last = function_->is_called ? "__cldbg_announce(__cldbg_on_finish)" : "__cldbg_finish()";
    return calls_at(function_->end_site, offset, last, scope);
  }

  std::string announcement_of(const Statement& statement) const {
    if (function_->may_switch && (statement.reaches_barrier || statement.is_loop()))
      return "__cldbg_announce(__cldbg_on_yield)";
    if (statement.calls_own_function)
      return "__cldbg_announce(__cldbg_on_call)";
    return "__cldbg_announce(__cldbg_on_other)";
  }

  // A runtime may move variables at a barrier, and drops those that are not used after it.
  void forget_addresses_at(const Statement& statement) {
    if (function_->may_switch && statement.reaches_barrier)
      published_.clear();
  }

  std::string own_row() const { return function_->may_switch ? "&__cldbg_row" : "0"; }

  std::vector<std::string> catch_up(const Scope& scope) {
    std::vector<std::string> calls;
    if (function_->may_switch)
      calls.emplace_back("__cldbg_resume(&__cldbg_row)");
    for (const Variable* variable : scope.visible())
      if (variable->is_addressable && published_.insert(variable->number).second)
        calls.push_back("__cldbg_publish(" + own_row() + ", " + std::to_string(variable->number) +
                        ", " + variable->name + ")");
    return calls;
  }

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
      held += fmt::format(" | (__cldbg_asks({0}, {1}, {2:d}) && __cldbg_answer({3})) * {1}", site,
                          bit, !condition.calls.empty(), is_kept ? asking_markers(code) : code);
    }
    return fmt::format("__cldbg_tested_site({}, {}, {})", marked, compiled, held);
  }

  // The calls of SITE, for the code at OFFSET, of which LAST is the last.
  Calls calls_at(Id site, unsigned offset, const std::string& last, const Scope& scope) {
    const recording::Place& place = index_.sites[site].place;
    Calls calls = {
        catch_up(scope), {"__cldbg_land()", last}, {index_.files[place.file].name, place.line}};
    calls.hidden.push_back(call_for_site(site, offset));
    return calls;
  }

  void insert(unsigned offset, const Calls& calls, Joint joint) {
    if (calls.hidden.empty())
      return;
    const Place here = unit_.place_at(offset);
    const Place& last = calls.on_line.empty() ? here : calls.place;
    std::string text =
        std::string(joint.before) + go_to({here.file, 0}, here) + with_commas(calls.hidden) + ", ";
    text += calls.on_line.empty() ? "(void)0" : go_to(last, here) + with_commas(calls.on_line);
    rewriter_.insert(offset, text.append(joint.after) + go_to(here, last));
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

json index_with_id(const MarkerEmitter& emitter, const ParsedSource& source) {
  json index = emitter.index();
  index["user_names"] = source.user_names();
  index["definitions"] = source.definitions();
  index["file_scope"] = json::array();
  for (const FileScopeVariable& variable : file_scope_variables(source.unit()))
    index["file_scope"].push_back(variable.name);
  // The id also keeps PoCL's cache, which ignores #line, from serving code with other lines.
  index["id"] = std::to_string(std::hash<std::string>{}(emitter.text() + one_line(index)) >> 2);
  return index;
}

std::string whole_text(const MarkerEmitter& emitter, const json& index) {
  const std::string own_lines = line_directive("<cldbg>", 1);
  return own_lines + read_text(data_folder() / "lib/debug/gdb/markers.cl") + emitter.text() +
         "\n\n" + own_lines + emitter.greeting(index.at("id"));
}

} // namespace

Emitted add_marker_calls(const TranslationUnit& unit) {
  const MarkerEmitter emitter(unit);
  return {emitter.text(), one_line(emitter.index())};
}

Emitted emit_markers(const ParsedSource& source) {
  const MarkerEmitter emitter(source.unit());
  const json index = index_with_id(emitter, source);
  return {whole_text(emitter, index), one_line(index)};
}

// It keeps the id of the program without conditions, by which the debugger knows it.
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
    if (checked[at].verdict == Verdict::sound)
      tests[wanted[at].at("site")][wanted[at].at("bit")] = checked[at];
  }
  const MarkerEmitter emitter(source.unit(), std::move(tests));
  return {whole_text(emitter, index_with_id(plain, source)), one_line(wanted)};
}

} // namespace cldbg::instrument
