#include "lib/observe/instrument/recorder.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/observe/instrument/guarded_recorder.hpp"
#include "lib/observe/instrument/own_copies.hpp"
#include "lib/observe/instrument/reached_functions.hpp"
#include "lib/observe/instrument/recorded_expressions.hpp"
#include "lib/observe/instrument/rewriter.hpp"
#include "lib/observe/instrument/small_branches.hpp"
#include "lib/opencl/source/inspect/declarations.hpp"
#include "lib/opencl/source/inspect/types.hpp"
#include "lib/opencl/source/line_directive.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace cldbg::instrument {
namespace {

using Kind = Statement::Kind;
using Role = Expression::Role;

// With "{.f = 1}" it is not known which member of a union gets the value.
recording::UnionMembers initialized_members(const TranslationUnit& unit, CXCursor initializer) {
  const CXCursorKind kind = without_transparent(initializer).kind;
  if (kind != CXCursor_InitListExpr && kind != CXCursor_CompoundLiteralExpr)
    return recording::UnionMembers::all;
  const auto tokens = unit.tokens(span_of(initializer));
  const auto starts_designator = [](const Token& one, const Token& next) {
    return (one.text == "{" || one.text == ",") && (next.text == "." || next.text == "[");
  };
  const bool names_members = std::ranges::adjacent_find(tokens, starts_designator) != tokens.end();
  return names_members ? recording::UnionMembers::unknown : recording::UnionMembers::first;
}

// After "(float4)", a list in parentheses would be read as the vector's components. And in "2[a]",
// an assignment of the index would take the subscript with it.
bool needs_parentheses(const Expression& expression) {
  const Expression* user = expression.parent;
  if (user && user->cursor.kind == CXCursor_ArraySubscriptExpr)
    if (user->span.begin == expression.span.begin && !pointee_of(expression.cursor))
      return true;
  while (user && user->span.begin == expression.span.begin)
    user = user->parent;
  return user && user->cursor.kind == CXCursor_CStyleCastExpr;
}

// Without "__generic", which cannot be written in every version of the language.
std::string deduced_spelling(CXCursor variable) {
  return spelling_of(clang_getCanonicalType(clang_getCursorType(variable)));
}

// A file may be gone, or may never have been one.
std::string text_if_readable(const std::string& file) {
  try {
    return fs::is_regular_file(file) ? read_text(file) : "";
  } catch (const std::runtime_error&) {
    return "";
  }
}

class Recorder final : public Hooks {
public:
  Recorder(const TranslationUnit& unit, const RecorderSettings& settings)
      : unit_(unit), settings_(settings), reached_(unit, settings.request.kernel),
        rewriter_(unit.text()), calls_(unit), edits_(calls_), expressions_(calls_, edits_) {
    calls_.plan.program.language = settings.dialect.language;
    calls_.plan.program.definitions = settings.definitions;
    checks_ = make_checks(settings);
    calls_.checks = checks_.get();
    calls_.logs_reads = !settings.request.checks.empty();
    if (!checks_->callees.empty() && !settings.request.checks.empty())
      throw Error("a condition cannot call '" + *checks_->callees.begin() +
                  "' in a launch that "
                  "has a fault; --first fault shows that");
    for (const auto& [function, body] : function_bodies(unit))
      if (checks_->callees.contains(name_of(function)))
        reached_.add(function);
  }

  Emitted emit() {
    reached_.add_log_parameters(rewriter_);
    const Outline outline = walk(calls_.indexer, *this);
    for (const Function& function : outline.functions)
      if (!wants(function)) {
        // Its body would only take time to compile. The checks need the lines of what follows.
        const auto end = unit_.place_at(function.body.end - 1);
        rewriter_.replace(function.body, ";\n" + line_directive(end.file, end.line));
      }
    calls_.indexer.add_declared_types();
    for (const Function& function : outline.functions)
      calls_.plan.program.converts_pointers |=
          wants(function) && converts_pointers(function.cursor);
    for (recording::File& file : calls_.plan.program.files)
      file.text = text_if_readable(file.name);
    reached_.complete_unevaluated_calls(rewriter_);
    const std::string program_variables = log_program_variables();
    const fs::path folder = data_folder() / "lib/observe/instrument";
    const RecorderText parts = {
        read_text(folder / "recorder.cl") + read_text(folder / "unlogged.cl") +
            read_text(folder / "other_groups.cl") + calls_.definitions() + checks_->definitions(),
        rewriter_.result(), program_variables};
    const std::string text = settings_.request.checks.empty()
                                 ? parts.before + parts.program + parts.after
                                 : add_checks(parts, settings_, calls_.plan);
    return {text, recording::plan_to_bytes(calls_.plan)};
  }

private:
  std::unique_ptr<SearchChecks> make_checks(const RecorderSettings& settings) {
    using Sought = recording::Search::Kind;
    const recording::Search& search = settings.request.search;
    if (!search.breakpoints.empty())
      return breakpoint_checks(search.breakpoints, settings.check_conditions, calls_);
    switch (search.kind) {
    case Sought::nan:
    case Sought::infinity:
      return float_checks(search.kind == Sought::nan, calls_, edits_);
    case Sought::condition:
      return condition_checks(search.text, reached_.all(), settings.check_conditions, calls_);
    case Sought::write:
      return write_checks(reached_.kernel(), settings.request.parameter, calls_);
    default:
      return std::make_unique<SearchChecks>();
    }
  }

  bool is_chosen_kernel(CXCursor function) const {
    return clang_equalCursors(function, reached_.kernel());
  }

  // The rewriter gets them at the function's end, when the first one's text is known.
  void insert(unsigned offset, std::string text) { inserted_.push_back({offset, std::move(text)}); }

  bool wants(const Function& function) const override {
    return reached_.all().contains(function.cursor);
  }

  void enter_function(const Function& function) override {
    function_ = &function;
    copy_changed_parameters(unit_, function, rewriter_);
    parameter_calls_.clear();
    parameters_ = 0;
    inserted_ = {{function.entry, ""}};
  }

  void leave_function(const Function&) override {
    inserted_[0].second = calls_.take_temporaries() + checks_->take_declarations();
    for (const auto& [offset, text] : inserted_)
      rewriter_.insert(offset, text);
  }

  void declare(const Variable& variable, const Statement* statement) override {
    declared_ = variable.region;
    const std::string reset = checks_->before_declaring(variable, declared_);
    if (statement && statement->kind == Kind::declaration)
      insert(statement->span.begin, reset);
    if (statement && statement->kind == Kind::for_loop)
      spell_out_deduced_type(variable);
    if (variable.is_parameter)
      declare_parameter(variable);
    else if (variable.has_initializer && variable.space == AddressSpace::constant)
      after_declaration_ += log_shared_variable(declared_, "__cldbg_first(__cldbg_log)");
  }

  // "__auto_type" takes no further declarator, and in a "for" the log needs one.
  void spell_out_deduced_type(const Variable& variable) {
    for (const Token& token : unit_.tokens({span_of(variable.cursor).begin, variable.scope.begin}))
      if (token.text == "__auto_type")
        rewriter_.replace({token.offset, token.end()},
                          "__typeof__(" + deduced_spelling(variable.cursor) + ")");
  }

  const recording::Region* recorded_region(Id id) const {
    const auto& regions = calls_.plan.program.regions;
    return id != none && regions[id].size > 0 ? &regions[id] : nullptr;
  }

  void declare_parameter(const Variable& variable) {
    if (recorded_region(declared_)) {
      const Id point = calls_.add_point(
          {.kind = Point::Kind::parameter, .region = declared_, .argument = parameters_});
      parameter_calls_ += calls_.object(point, "0", variable.type, variable.name) + "; ";
    }
    ++parameters_;
    if (!is_chosen_kernel(function_->cursor))
      return;
    if (recorded_region(declared_) && variable.type.kind == SourceType::Kind::pointer)
      parameter_calls_ += fmt::format("__cldbg_watch(__cldbg_log, {}, (ulong){}); ",
                                      parameters_ - 1, variable.name);
    SourceType element = {SourceType::Kind::scalar, "uchar", 1, 1};
    if (const auto target = pointee_of(variable.cursor))
      if (const SourceType type = layout_of(target->type, variable.cursor);
          type.size > 0 && type.kind != SourceType::Kind::other)
        element = type;
    calls_.plan.parameters.push_back({declared_, calls_.add_type(element)});
  }

  // A statement that logs its address, and a constant's value too.
  std::string log_shared_variable(Id id, const std::string& log) {
    const recording::Region* region = recorded_region(id);
    if (!region)
      return "";
    const bool is_constant = region->space == AddressSpace::constant;
    const Id point = calls_.add_point(
        {.kind = is_constant ? Point::Kind::constant : Point::Kind::address, .region = id});
    const std::string address = "&" + region->name;
    if (!is_constant)
      return " " + calls_.value(point, "(ulong)" + address, "0") + ";";
    return " " +
           calls_.bytes(point, "(ulong)" + address, region->space, address, region->size, log) +
           ";";
  }

  std::string log_program_variables() {
    std::string calls;
    for (Id id = 0; id < calls_.plan.program.regions.size(); ++id)
      if (calls_.plan.program.regions[id].role == recording::Region::Role::program_variable)
        calls += log_shared_variable(id, "__cldbg_log");
    return "\nvoid __cldbg_program_variables(__cldbg_log_t __cldbg_log) {" + calls + " }\n";
  }

  std::string reach_site(Id site, unsigned offset, const Scope& scope) {
    const std::string mark = calls_.mark(calls_.add_point({.site = site}));
    return mark + checks_->at_site(site, offset, scope);
  }

  void begin_body() {
    const bool is_kernel = is_chosen_kernel(function_->cursor);
    const Id start = calls_.add_point({.kind = Point::Kind::enter, .site = function_->start_site});
    std::string text;
    if (is_kernel)
      text += "__cldbg_begin_log(__cldbg_log_buffer, " + checks_->base() + "); ";
    else if (function_->is_kernel)
      text += "__cldbg_log_t __cldbg_log = (__cldbg_log_t)__cldbg_log_address; ";
    if (!returns_nothing()) // A variable may hide the type's name.
      text += "typedef " + take(clang_getTypeSpelling(result_type())) + " __cldbg_result_t; ";
    text += calls_.value(start, is_kernel ? "0" : "__cldbg_call", "0") + "; ";
    insert(function_->entry, text + parameter_calls_);
  }

  CXType result_type() const { return clang_getCursorResultType(function_->cursor); }
  bool returns_nothing() const { return clang_getCanonicalType(result_type()).kind == CXType_Void; }
  Id add_leave_point() {
    return calls_.add_point({.kind = Point::Kind::leave, .site = function_->end_site});
  }

  // A statement with the checks of the closing brace, for the code at OFFSET; or nothing.
  std::string checks_at_end(unsigned offset, const Scope& scope) {
    const std::string checks = checks_->at_site(function_->end_site, offset, scope);
    return checks.empty() ? "" : "(void)0" + checks + "; ";
  }

  // The statements before a return that gives no value.
  std::string leave(Id point) {
    return calls_.mark(point) +
           (is_chosen_kernel(function_->cursor) ? "; __cldbg_end(__cldbg_log_buffer); " : "; ");
  }

  // A function that a condition calls must not evaluate that condition again.
  bool may_defer(const Statement& statement) const {
    return statement.kind == Kind::if_else && !small_if_ && open_expressions_.empty() &&
           checks_->callees.empty() && settings_.request.checks.empty() &&
           has_small_branches(unit_, statement.cursor);
  }

  void enter_statement(const Statement& statement, const Scope& scope) override {
    if (small_if_ && statement.parent == small_if_)
      calls_
          .defer(); // Its test's temporaries stay in use, as that runs after the notes are cleared.
    if (open_expressions_.empty())
      calls_.release_temporaries();
    if (!statement.parent)
      begin_body();
    std::string before, after;
    if (statement.site != none)
      before = reach_site(statement.site, statement.span.begin, scope) + "; ";
    if (statement.kind == Kind::function_return)
      after = rewrite_return(statement, checks_at_end(statement.span.begin, scope));
    if (statement.kind == Kind::assembler)
      after = expressions_.record_assembler(statement.cursor);
    if (may_defer(statement)) {
      small_if_ = &statement;
      before_small_if_ = inserted_.size();
      after = " ";
    }
    if (!before.empty() && (!statement.is_in_block || !after.empty())) {
      before = "{ " + before;
      after += " }";
    }
    // "#pragma unroll" must start a line, and the checks need the lines of what follows.
    if (!before.empty() && trim(unit_.text(statement.span)).starts_with('#')) {
      const auto start = unit_.place_at(statement.span.begin);
      before += "\n" + line_directive(start.file, start.line);
    }
    insert(statement.span.begin, before);
    open_statements_.push_back(after);
  }

  // "return x;" becomes "T result = (x); log(result); return result;". This returns the last two,
  // after CHECKS.
  std::string rewrite_return(const Statement& statement, const std::string& checks) {
    const Token& keyword = unit_.tokens(span_of(statement.cursor)).front();
    const Span word = {keyword.offset, keyword.end()};
    const Id point = add_leave_point();
    const std::vector<CXCursor> values = operands_of(statement.cursor);
    if (returns_nothing() || values.empty()) {
      rewriter_.replace(word, "");
      return " " + checks + leave(point) + "return;";
    }
    rewriter_.replace(word, "__cldbg_result_t __cldbg_returned =");
    edits_.wrap(values[0], {"(", ")"});
    const SourceType type = layout_of(result_type(), function_->cursor);
    if (type.kind == SourceType::Kind::other)
      return " " + checks + calls_.mark(point) + "; return __cldbg_returned;";
    calls_.point(point).operands = {extent_of(values[0])};
    expressions_.track_copy(values[0], {point});
    return " " + checks + calls_.object(point, "0", type, "__cldbg_returned") +
           "; return __cldbg_returned;";
  }

  void leave_statement(const Statement& statement, const Scope& scope) override {
    const std::string after = open_statements_.back();
    open_statements_.pop_back();
    if (&statement == small_if_) {
      const LogCalls::Deferred deferred = calls_.take_deferred();
      inserted_[before_small_if_].second += deferred.before;
      insert(statement.span.end, deferred.after);
      small_if_ = nullptr;
    }
    if (statement.kind == Kind::declaration)
      insert(statement.span.end, std::exchange(after_declaration_, ""));
    insert(statement.span.end - (statement.kind == Kind::block), checks_->after(statement, scope));
    insert(statement.span.end, after);
    if (const unsigned brace = function_->body.end - 1; !statement.parent) {
      insert(brace, checks_at_end(brace, scope));
      insert(brace, leave(add_leave_point()));
    }
  }

  void omitted_test(Id site, const Statement&, const Scope& scope) override {
    const unsigned offset = calls_.plan.program.sites[site].place.offset;
    insert(offset, reach_site(site, offset, scope) + ", 1");
  }

  // A further declarator lets the next one's initializer follow the log, also in a "for".
  void log_initial_value(const Expression& initializer) {
    const recording::Region* region = recorded_region(declared_);
    if (!region)
      return;
    const Id point = calls_.add_point({.kind = Point::Kind::write,
                                       .region = declared_,
                                       .members = initialized_members(unit_, initializer.cursor),
                                       .operands = {extent_of(initializer.cursor)}});
    const SourceType type = calls_.plan.program.types[region->type];
    const std::string log = calls_.object(point, "0", type, region->name);
    const Statement& statement = initializer.statement;
    const bool is_last = statement.kind == Kind::declaration &&
                         unit_.tokens({initializer.span.end, statement.span.end}).size() == 1;
    edits_.wrap(initializer.cursor,
                {"", is_last ? "; " + log
                             : fmt::format(", **__cldbg_next_{} = ({}, (void*)0)", point, log)});
    expressions_.track_copy(initializer.cursor, {point});
  }

  bool enter_expression(const Expression& expression, const Scope& scope) override {
    if (expression.cursor.kind == CXCursor_CallExpr)
      reached_.note_evaluated(expression.cursor);
    if (expression.site != none)
      edits_.wrap(expression.cursor,
                  {reach_site(expression.site, expression.span.begin, scope) + ", ", ""});
    if (expression.role == Role::initializer)
      log_initial_value(expression);
    expressions_.record(expression);
    checks_->check(expression);
    std::vector<Wrap> wraps = edits_.take_wraps(expression.cursor);
    if (!wraps.empty() && needs_parentheses(expression))
      wraps.insert(wraps.begin(), {"(", ")"});
    for (const Wrap& wrap : open_expressions_.emplace_back(std::move(wraps)))
      insert(expression.span.begin, wrap.before);
    return true;
  }

  void leave_expression(const Expression& expression, const Scope&) override {
    const std::vector<Wrap>& wraps = open_expressions_.back();
    for (auto wrap = wraps.rbegin(); wrap != wraps.rend(); ++wrap)
      insert(expression.span.end - wrap->kept_outside, wrap->after);
    open_expressions_.pop_back();
  }

  const TranslationUnit& unit_;
  const RecorderSettings& settings_;
  ReachedFunctions reached_;
  Rewriter rewriter_;
  LogCalls calls_;
  ExpressionEdits edits_;
  RecordedExpressions expressions_;
  std::unique_ptr<SearchChecks> checks_;

  const Function* function_ = nullptr;
  std::vector<std::pair<unsigned, std::string>> inserted_;
  std::uint32_t parameters_ = 0;
  std::string parameter_calls_;
  Id declared_ = none; // The last variable.
  std::string after_declaration_;
  const Statement* small_if_ = nullptr;      // The open one whose log is deferred.
  std::size_t before_small_if_ = 0;          // In inserted_.
  std::vector<std::string> open_statements_; // The text that is to follow each.
  std::vector<std::vector<Wrap>> open_expressions_;
};

} // namespace

Emitted emit_recorder(const TranslationUnit& unit, const RecorderSettings& settings) {
  if (unit.is_cxx())
    throw Error("only OpenCL C can be recorded, and this is C++ for OpenCL");
  return Recorder(unit, settings).emit();
}

} // namespace cldbg::instrument
