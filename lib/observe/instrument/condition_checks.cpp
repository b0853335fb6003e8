// A condition is tested before each statement where it has a meaning, and after a statement that
// ends its block, as the variables that it changed may then leave their scope.
#include "lib/base/support/excerpt.hpp"
#include "lib/observe/instrument/search_checks.hpp"
#include "lib/opencl/source/inspect/source_lines.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace cldbg::instrument {
namespace {

bool has_end_to_test(const Statement& statement) {
  return statement.kind == Statement::Kind::block && !statement.gives_value;
}

class ConditionPlaces final : public Hooks {
public:
  ConditionPlaces(const recording::Search& search, const CursorSet& functions)
      : text_(search.breakpoint && search.text.empty() ? "1" : search.text),
        breakpoint_(search.breakpoint), functions_(functions) {}

  std::vector<Condition> conditions;
  Names variables;

private:
  void enter_function(const Function& function) override {
    is_reached_ = functions_.contains(function.cursor);
  }
  void declare(const Variable& variable, const Statement*) override {
    if (is_reached_)
      variables.insert(variable.name);
  }
  void enter_statement(const Statement& statement, const Scope&) override {
    if (statement.makes_code && is_tested(span_of(statement.cursor).begin))
      conditions.push_back({text_, statement.span.begin, statement.is_in_block});
    if (has_end_to_test(statement) && is_tested(statement.span.end - 1))
      conditions.push_back({text_, statement.span.end - 1, true});
  }

  bool is_tested(unsigned offset) const {
    return is_reached_ && (breakpoint_ == 0 || breakpoint_ == offset);
  }

  const std::string text_;
  const unsigned long long breakpoint_;
  const CursorSet& functions_;
  bool is_reached_ = false;
};

// Most places fail only because a variable of the program's is not in scope there.
std::string why_unusable(const std::vector<CheckedCondition>& results, const Names& variables) {
  const auto lacks_a_variable = [&](const CheckedCondition& result) {
    return std::ranges::any_of(variables, [&](const std::string& name) {
      return result.cause.starts_with("use of undeclared identifier '" + name + "'");
    });
  };
  auto telling =
      std::ranges::find(results, CheckedCondition::Verdict::has_effect, &CheckedCondition::verdict);
  if (telling == results.end())
    telling = std::ranges::find_if_not(results, lacks_a_variable);
  return telling == results.end() ? "no statement has all of its variables in scope"
                                  : telling->cause;
}

class ConditionChecks final : public SearchChecks {
public:
  ConditionChecks(const recording::Search& search, const CursorSet& functions,
                  const CheckConditions& check, LogCalls& calls)
      : calls_(calls), tests_afterwards_(search.breakpoint == 0) {
    const std::string start = "--if '" + excerpt(search.text) + "': ";
    ConditionPlaces places(search, functions);
    walk(calls.unit, places);
    const std::vector<CheckedCondition> results = check(places.conditions);
    for (std::size_t at = 0; at < results.size(); ++at) {
      if (results[at].verdict != CheckedCondition::Verdict::sound)
        continue;
      if (results[at].calls_own_function)
        throw Error(start + "it may call only OpenCL's built-in functions");
      code_[places.conditions[at].offset] = results[at].code;
      names_.merge(names_in(results[at].code));
    }
    if (code_.empty())
      throw Error(start + why_unusable(results, places.variables));
  }

  std::string take_declarations() override { return std::exchange(declarations_, ""); }

  // What a variable holds before its first write must not count, so a flag says when that is over.
  std::string before_declaring(const Variable& variable, Id region) override {
    if (variable.is_parameter || variable.has_initializer || !names_.contains(variable.name) ||
        variable.space != AddressSpace::private_memory || !variable.is_addressable)
      return "";
    const std::string flag = flags_[region] = fmt::format("__cldbg_is_set_{}", region);
    declarations_ += "int " + flag + " = 0; ";
    return flag + " = 0; ";
  }

  // Writes through a pointer are not followed, so making the pointer counts as one.
  std::string before_entry(const Point& point, const std::string&, std::size_t) override {
    const auto flag = flags_.find(point.region);
    return flag == flags_.end() || point.kind == Point::Kind::copy ? "" : flag->second + " = 1, ";
  }

  std::string before(const Statement& statement, const Scope& scope) override {
    return test(statement.span.begin, scope, Point::Kind::match);
  }

  std::string after(const Statement& statement, const Scope& scope) override {
    if (has_end_to_test(statement))
      return test(statement.span.end - 1, scope, Point::Kind::late_match);
    const bool is_whole_body =
        statement.kind == Statement::Kind::expression && !statement.is_in_block;
    return is_whole_body && tests_afterwards_
               ? test(statement.span.begin, scope, Point::Kind::late_match)
               : "";
  }

private:
  std::string test(unsigned offset, const Scope& scope, Point::Kind kind) {
    const auto code = code_.find(offset);
    if (code == code_.end())
      return "";
    std::string guards;
    for (const Variable* variable : scope.visible())
      if (names_.contains(variable->name))
        if (const auto flag = flags_.find(calls_.region_of(variable->cursor)); flag != flags_.end())
          guards += flag->second + " && ";
    return calls_.match(kind, guards + code->second) + "; ";
  }

  LogCalls& calls_;
  bool tests_afterwards_;
  std::map<unsigned, std::string> code_; // By its offset.
  Names names_;                          // All that the code has.
  std::map<Id, std::string> flags_;      // By their variables' regions.
  std::string declarations_;
};

} // namespace

std::unique_ptr<SearchChecks> condition_checks(const recording::Search& search,
                                               const CursorSet& functions,
                                               const CheckConditions& check, LogCalls& calls) {
  return std::make_unique<ConditionChecks>(search, functions, check, calls);
}

} // namespace cldbg::instrument
