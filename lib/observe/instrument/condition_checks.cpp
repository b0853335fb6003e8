// The condition of --if is tested at each stop where it has a meaning, and after a statement that
// ends its block, as the variables that it changed may then leave their scope.
#include "lib/base/support/excerpt.hpp"
#include "lib/observe/instrument/rewriter.hpp"
#include "lib/observe/instrument/search_checks.hpp"
#include "lib/opencl/source/inspect/source_lines.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace cldbg::instrument {
namespace {

bool is_before_code(const recording::Site& site) {
  return site.kind < recording::Site::Kind::call;
}

bool has_end_to_test(const Statement& statement) {
  return statement.kind == Statement::Kind::block && !statement.gives_value;
}

// The recorder gives each function a log and a call's point. A condition's call gets no log.
CheckedCondition with_unlogged_calls(CheckedCondition condition, std::set<std::string>& callees) {
  Rewriter rewriter(condition.code);
  for (const CheckedCondition::Call& call : condition.calls) {
    rewriter.insert(call.end, call.has_arguments ? ", 0, 0" : "0, 0");
    callees.insert(call.function);
  }
  condition.code = rewriter.result();
  return condition;
}

// The checks need their code before the recorder's walk, so a walk of their own finds the sites.
// An offset names the same site in both.
class Places final : public Hooks {
public:
  Places(const TranslationUnit& unit, const CursorSet* functions) : functions_(functions) {
    Indexer indexer(unit, index);
    outline = walk(indexer, *this);
  }

  recording::Index index;
  Outline outline;
  std::vector<unsigned> ends_of_blocks;

private:
  bool wants(const Function& function) const override {
    return !functions_ || functions_->contains(function.cursor);
  }
  void enter_statement(const Statement& statement, const Scope&) override {
    if (has_end_to_test(statement))
      ends_of_blocks.push_back(statement.span.end - 1);
  }
  bool enter_expression(const Expression&, const Scope&) override { return true; }

  const CursorSet* functions_; // Null for all.
};

// Most places fail only because a variable of the program's is not in scope there.
std::string why_unusable(const std::vector<CheckedCondition>& results, const Outline& outline) {
  const auto lacks_a_variable = [&](const CheckedCondition& result) {
    return std::ranges::any_of(outline.variables, [&](const Variable& variable) {
      return result.cause.starts_with("use of undeclared identifier '" + variable.name + "'");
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
  ConditionChecks(const std::string& text, const CursorSet& functions, const CheckConditions& check,
                  LogCalls& calls)
      : calls_(calls) {
    const Places places(calls.unit, &functions);
    std::vector<Condition> conditions;
    std::vector<unsigned> offsets;
    for (Id id = 0; id < places.index.sites.size(); ++id)
      if (const recording::Site& site = places.index.sites[id]; is_before_code(site)) {
        conditions.push_back({text, places.outline.anchors[id]});
        offsets.push_back(site.place.offset);
      }
    for (const unsigned end : places.ends_of_blocks)
      conditions.push_back({text, {offsets.emplace_back(end)}});
    const std::vector<CheckedCondition> results = check(conditions);
    for (std::size_t at = 0; at < results.size(); ++at)
      if (results[at].verdict == CheckedCondition::Verdict::sound) {
        code_[offsets[at]] = with_unlogged_calls(results[at], callees).code;
        names_.merge(names_in(results[at].code));
      }
    if (code_.empty())
      throw Error("--if '" + excerpt(text) + "': " + why_unusable(results, places.outline));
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

  std::string at_site(Id id, unsigned, const Scope& scope) override {
    const recording::Site& site = calls_.plan.program.sites[id];
    const std::string code =
        is_before_code(site) ? test(site.place.offset, scope, Point::Kind::match) : "";
    return code.empty() ? "" : ", " + code;
  }

  std::string after(const Statement& statement, const Scope& scope) override {
    std::string code;
    if (has_end_to_test(statement))
      code = test(statement.span.end - 1, scope, Point::Kind::late_match);
    else if (statement.kind == Statement::Kind::expression && !statement.is_in_block)
      code = test(statement.span.begin, scope, Point::Kind::late_match);
    return code.empty() ? "" : code + "; ";
  }

private:
  std::string test(unsigned offset, const Scope& scope, Point::Kind kind) {
    const auto code = code_.find(offset);
    if (code == code_.end())
      return "";
    std::string guards;
    for (const Variable* variable : scope.visible())
      if (names_.contains(variable->name))
        if (const auto flag = flags_.find(variable->region); flag != flags_.end())
          guards += flag->second + " && ";
    return calls_.match(kind, guards + code->second);
  }

  LogCalls& calls_;
  std::map<unsigned, std::string> code_; // By its offset.
  Names names_;                          // All that the code has.
  std::map<Id, std::string> flags_;      // By their variables' regions.
  std::string declarations_;
};

// A breakpoint's condition has the code that the markers would test, and the log notes each visit
// at which it holds. One that only gdb can read is left to gdb, as it is in a live session.
class BreakpointChecks final : public SearchChecks {
public:
  BreakpointChecks(const std::vector<recording::Breakpoint>& breakpoints,
                   const CheckConditions& check, LogCalls& calls)
      : calls_(calls) {
    const Places places(calls.unit, nullptr);
    const std::vector<recording::Site>& sites = places.index.sites;
    std::vector<Condition> conditions;
    for (const auto& [offset, text] : breakpoints) {
      const auto site =
          std::ranges::find_if(sites, [&, offset = offset](const recording::Site& it) {
            return it.place.offset == offset && places.index.is_stop(it);
          });
      if (site == sites.end())
        throw Error(fmt::format("--breakpoint: no statement starts at the offset {}", offset));
      conditions.push_back({text, places.outline.anchors[site - sites.begin()]});
    }
    const std::vector<CheckedCondition> results = check(conditions);
    for (std::size_t at = 0; at < results.size(); ++at) {
      const auto& [offset, text] = breakpoints[at];
      if (results[at].verdict == CheckedCondition::Verdict::has_effect)
        throw Error(fmt::format("\"{}\" could change the results: {}.", text, results[at].cause));
      tests_.emplace(offset, Test{text, with_unlogged_calls(results[at], callees)});
    }
  }

  std::string at_site(Id site, unsigned offset, const Scope&) override {
    recording::Program& program = calls_.plan.program;
    std::string code;
    const auto [first, end] = tests_.equal_range(program.sites[site].place.offset);
    for (auto at = first; at != end; ++at) {
      Test& test = at->second;
      const bool is_sound = test.checked.verdict == CheckedCondition::Verdict::sound;
      if (is_sound && test.number == none) {
        test.number = program.conditions.size();
        program.conditions.push_back({site, test.text});
      }
      code += ", " + calls_.match(Point::Kind::match, is_sound ? test.checked.code_at(offset) : "1",
                                  test.number);
    }
    return code;
  }

private:
  struct Test {
    std::string text;
    CheckedCondition checked; // An empty text is not sound.
    Id number = none;         // In Program::conditions.
  };

  LogCalls& calls_;
  std::multimap<unsigned, Test> tests_; // By their sites' offsets.
};

} // namespace

std::unique_ptr<SearchChecks> condition_checks(const std::string& text, const CursorSet& functions,
                                               const CheckConditions& check, LogCalls& calls) {
  return std::make_unique<ConditionChecks>(text, functions, check, calls);
}

std::unique_ptr<SearchChecks>
breakpoint_checks(const std::vector<recording::Breakpoint>& breakpoints,
                  const CheckConditions& check, LogCalls& calls) {
  return std::make_unique<BreakpointChecks>(breakpoints, check, calls);
}

} // namespace cldbg::instrument
