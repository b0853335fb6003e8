#include "lib/crosscheck/debugger.hpp"

#include "lib/crosscheck/kernel_text.hpp"
#include "lib/support/error.hpp"
#include "lib/support/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>
#include <unordered_map>

namespace cldbg::crosscheck {
namespace {

constexpr std::size_t expressions_per_job = 4000;

std::string question(const Expression& expression, Aspect aspect) {
  return aspect == Aspect::value  ? "print " + expression.text
         : aspect == Aspect::type ? "type " + expression.text
                                  : "print sizeof(" + expression.text + ")";
}

// A scalar's type tells its size. A variable's type was declared, and needs no proof.
bool is_asked(const Expression& expression, Aspect aspect) {
  if (aspect == Aspect::value)
    return true;
  return expression.has_fixed_type && expression.form != Form::variable &&
         (aspect == Aspect::type || expression.type().is_vector());
}

// The plainest ways to the numbers in, or behind, a variable.
void add_readings(const ExpressionPtr& part, Expressions& readings) {
  if (part->is_number())
    return readings.push_back(part);
  const auto element = [&](std::size_t at) {
    return make(Form::subscript, "[]", {part, make(Form::literal, std::to_string(at))});
  };
  if (part->shape == Shape::pointer) {
    if (part->target.index < std::ssize(part->target.array))
      add_readings(element(0), readings);
    return;
  }
  const auto& parts = part->place->array[part->place->index].parts;
  for (std::size_t at = 0; at < parts.size(); ++at)
    add_readings(part->shape == Shape::array ? element(at)
                                             : make(Form::member, "." + parts[at].name, {part}),
                 readings);
}

// Expressions that share a kernel, and what is asked of them.
class Sitting {
public:
  std::vector<std::size_t> members; // Indices into the caller's expressions.

  std::string kernel(const Expressions& expressions, const Variables& variables) {
    KernelText kernel{.body = stop_statement};
    for (const std::size_t member : members)
      for (auto& variable : variables_of(expressions[member]))
        kernel.variables.push_back(std::move(variable));
    for (const auto& variable : in_declaration_order(kernel.variables))
      add_readings(make_variable(variable), readings_);
    // A type's name means the program's type if it has one, and else the debugger's own. Both are
    // tested: this kernel has every type, or, for expressions with no variables, none.
    if (!kernel.variables.empty())
      kernel.variables.insert(kernel.variables.begin(), variables.all().begin(),
                              variables.all().end());

    kernel.checks = language_directive;
    std::set<std::string> asked;
    const auto ask = [&](const Expression& expression, Aspect aspect) {
      if (is_asked(expression, aspect) && asked.insert(question(expression, aspect)).second)
        kernel.checks += directive(expression, aspect);
    };
    for (const auto& reading : readings_)
      ask(*reading, Aspect::value);
    for (const std::size_t member : members)
      for (const Aspect aspect : aspects)
        ask(*expressions[member], aspect);
    return kernel.text();
  }

  const Expressions& readings() const { return readings_; }

private:
  Expressions readings_;
};

std::vector<Sitting> seat(const std::vector<std::size_t>& pending, const Expressions& expressions) {
  std::vector<Sitting> sittings;
  for (const bool with_variables : {true, false}) {
    const std::size_t first = sittings.size();
    for (const std::size_t member : pending) {
      if (variables_of(expressions[member]).empty() == with_variables)
        continue;
      if (sittings.size() == first || sittings.back().members.size() == expressions_per_job)
        sittings.emplace_back();
      sittings.back().members.push_back(member);
    }
  }
  return sittings;
}

std::string describe_failure(const Result& result) {
  std::string text = fmt::format("stage {}: {}", result.detail("stage"), result.detail("cause"));
  for (const char* key : {"seen", "output"})
    if (!result.detail(key).empty())
      text += fmt::format("\n{}", result.detail(key));
  return text;
}

std::string wrong_answer(const Result& result) {
  if (standing(result.verdict) == Standing::passed)
    return "";
  const auto seen = result.detail("seen");
  return seen.empty() ? fmt::format("<lost: {}>", result.detail("cause")) : std::string(seen);
}

// Without "volatile", which only the kernel's way of keeping variables brings in, and with one
// name for each type.
std::string plain_type(std::string seen) {
  constexpr std::string_view qualifier = "volatile ";
  if (seen.starts_with(qualifier))
    seen.erase(0, qualifier.size());
  const auto type = find_type(seen);
  return type ? type->name() : seen;
}

// A job's results, by question.
class Answers {
public:
  explicit Answers(const Job& job) {
    for (const Result& result : job.results)
      if (const auto colon = result.name.find(": "); colon != std::string::npos)
        results_[std::string_view(result.name).substr(colon + 2)] = &result;
    const Result* stop = find("break");
    if (stop && stop->verdict == Verdict::pass)
      return;
    for (const Result& result : job.results)
      if (!result.detail("stage").empty())
        throw Error(describe_failure(result));
    throw Error("stage breakpoint: the debugger did not stop in the kernel");
  }

  // Empty if the debugger was lost before it came to the expression.
  std::optional<Observation> about(const Expression& expression,
                                   std::span<const Aspect> asked = aspects) const {
    Observation observation;
    for (const Aspect aspect : asked) {
      if (!is_asked(expression, aspect))
        continue;
      const Result* result = find(question(expression, aspect));
      // Of the checks that a lost debugger leaves unresolved, the fatal one names the stage.
      if (!result ||
          (result->verdict == Verdict::unresolved && result->detail("stage") != "debugger"))
        return observation.is_right() ? std::nullopt : std::optional(observation);
      observation[aspect] = wrong_answer(*result);
    }
    observation[Aspect::type] = plain_type(observation[Aspect::type]);
    if (observation[Aspect::type] == expression.type().name())
      observation[Aspect::type].clear();
    // A directive asks for one value, where the specification allows its neighbours too.
    if (expression.ulps > 0)
      if (const auto seen = from_text(observation[Aspect::value], expression.type());
          seen && same_value(*seen, expression.value, expression.ulps))
        observation[Aspect::value].clear();
    return observation;
  }

private:
  const Result* find(const std::string& asked) const {
    const auto found = results_.find(asked);
    return found == results_.end() ? nullptr : found->second;
  }

  std::unordered_map<std::string_view, const Result*> results_;
};

} // namespace

std::string gdb_command(const Expression& expression, Aspect aspect) {
  if (aspect == Aspect::type)
    return "whatis " + expression.text;
  return aspect == Aspect::value && expression.text.starts_with('-') ? "print -- " + expression.text
                                                                     : question(expression, aspect);
}

std::string directive(const Expression& expression, Aspect aspect) {
  return fmt::format("// cldbg: {} => {}\n", question(expression, aspect),
                     right_answer(expression, aspect));
}

std::optional<Observation> observation_in(const Job& job, const Expression& expression,
                                          Aspect aspect) {
  return Answers(job).about(expression, {&aspect, 1});
}

DebuggerUnderTest::DebuggerUnderTest(Workshop& workshop, JobSettings settings,
                                     const Variables& variables)
    : workshop_(workshop), settings_(std::move(settings)), variables_(variables) {
  settings_.kernel_cache = workshop.kernel_cache();
  settings_.facts_cache = workshop.facts_cache();
  settings_.repeat_command = "cldbg crosscheck";
}

std::vector<Job> DebuggerUnderTest::run_kernels(const std::vector<fs::path>& kernels) {
  // Built first, into the cache, a kernel costs the debugger's time nothing.
  std::vector<Process> builds, jobs;
  std::vector<Test> tests;
  std::vector<fs::path> folders;
  for (const auto& kernel : kernels) {
    builds.push_back(workshop_.runner(settings_.environment, {"--debug", kernel}));
    tests.push_back(make_test(kernel, "crosscheck"));
    folders.push_back(workshop_.fresh_folder(fmt::format("job-{}", jobs.size())));
    jobs.push_back(prepare_job(tests.back(), settings_, folders.back()));
  }
  workshop_.run_all(std::move(builds), workshop_.kernel_time);
  const auto ended = workshop_.run_all(std::move(jobs), workshop_.debugger_time);

  std::vector<Job> results;
  for (std::size_t at = 0; at < ended.size(); ++at) {
    JobOutcome outcome = collect_job(tests[at], folders[at], ended[at]);
    if (version_.empty())
      version_ = outcome.versions.debugger;
    results.push_back(std::move(outcome.job));
  }
  return results;
}

std::vector<Observation> DebuggerUnderTest::observe(const Expressions& expressions) {
  std::vector<Observation> observations(expressions.size());
  std::vector<std::size_t> pending(expressions.size());
  for (std::size_t at = 0; at < pending.size(); ++at)
    pending[at] = at;

  // A debugger that crashes or hangs is started again for the expressions after the fatal one.
  while (!pending.empty()) {
    auto sittings = seat(pending, expressions);
    const fs::path folder = workshop_.fresh_folder("questions");
    std::vector<fs::path> kernels;
    std::array<int, 2> made{};
    for (Sitting& sitting : sittings) {
      // A kernel that keeps its name and its variables from round to round is built once.
      const auto text = sitting.kernel(expressions, variables_);
      const bool is_bare = variables_of(expressions[sitting.members[0]]).empty();
      kernels.push_back(folder /
                        fmt::format("{}-{}.cl", is_bare ? "bare" : "full", made[is_bare]++));
      write_file(kernels.back(), text);
    }
    const auto jobs = run_kernels(kernels);

    const std::size_t asked = pending.size();
    pending.clear();
    for (std::size_t at = 0; at < jobs.size(); ++at) {
      const Answers answers(jobs[at]);
      std::set<std::string> misread;
      for (const auto& reading : sittings[at].readings())
        if (const auto seen = answers.about(*reading, std::span(aspects, 1));
            seen && !seen->is_right()) {
          misread.insert(variables_of(reading).front()->name());
          on_misread(reading, *seen);
        }
      const auto is_misread = [&](const VariablePtr& each) {
        return misread.contains(each->name());
      };
      for (const std::size_t member : sittings[at].members) {
        if (std::ranges::any_of(variables_of(expressions[member]), is_misread))
          observations[member].counts = false;
        else if (auto seen = answers.about(*expressions[member]))
          observations[member] = std::move(*seen);
        else
          pending.push_back(member);
      }
    }
    if (pending.size() == asked)
      throw Error("stage debugger: it stopped in the kernel, but answered no question");
  }
  return observations;
}

} // namespace cldbg::crosscheck
