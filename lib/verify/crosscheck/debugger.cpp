#include "lib/verify/crosscheck/debugger.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/verify/crosscheck/kernel_text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <numeric>
#include <set>
#include <unordered_map>

namespace cldbg::crosscheck {
namespace {

// More than a round usually has, as a start of the debugger costs as much as a thousand
// expressions.
constexpr std::size_t expressions_per_job = 12000;

ask::Question question(const Expression& expression, Aspect aspect) {
  if (aspect == Aspect::size)
    return {ask::Question::Kind::value, "sizeof(" + expression.text + ")"};
  return {aspect == Aspect::type ? ask::Question::Kind::type : ask::Question::Kind::value,
          expression.text};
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

// Expressions that share a kernel.
struct Batch {
  std::vector<std::size_t> members; // Indices into the caller's expressions.
  bool has_variables = false;
  Expressions readings; // Of its variables. They are asked before the members.
};

std::vector<Batch> make_batches(const std::vector<std::size_t>& pending,
                                const Expressions& expressions, bool always_has_variables) {
  std::vector<Batch> batches;
  for (const bool has_variables : {true, false}) {
    const std::size_t first = batches.size();
    for (const std::size_t member : pending) {
      if ((always_has_variables || !variables_of(expressions[member]).empty()) != has_variables)
        continue;
      if (batches.size() == first || batches.back().members.size() == expressions_per_job)
        batches.push_back({.has_variables = has_variables});
      batches.back().members.push_back(member);
    }
  }
  return batches;
}

// Writes the batch's kernel to FILE, and fills in its readings.
QuestionKernel write_kernel(const fs::path& file, Batch& batch, const Expressions& expressions,
                            const Variables& variables) {
  KernelText kernel{.body = stop_statement};
  for (const std::size_t member : batch.members)
    for (auto& variable : variables_of(expressions[member]))
      kernel.variables.push_back(std::move(variable));
  for (const auto& variable : in_declaration_order(kernel.variables))
    add_readings(make_variable(variable), batch.readings);
  // A type's name means the program's type if it has one, and else the debugger's own. Both are
  // tested: this kernel has every type, or, for expressions with no variables, none.
  if (batch.has_variables)
    kernel.variables.insert(kernel.variables.begin(), variables.all().begin(),
                            variables.all().end());
  write_file(file, kernel.text());

  QuestionKernel asked{file, batch.readings};
  for (const std::size_t member : batch.members)
    asked.expressions.push_back(expressions[member]);
  return asked;
}

std::string describe_failure(const std::optional<Result>& failure) {
  if (!failure)
    return "stage breakpoint: the debugger did not stop in the kernel";
  auto text = fmt::format("stage {}: {}", failure->detail("stage"), failure->detail("cause"));
  for (const char* key : {"seen", "output"})
    if (!failure->detail(key).empty())
      text += fmt::format("\n{}", failure->detail(key));
  return text;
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

// Both are read as the type that the debugger gave, so that a wrong type alone is no wrong value.
bool is_right_value(const std::string& seen, const Expression& expression, Type shown_type,
                    int ulps) {
  const Type type = ulps > 0 ? expression.type() : shown_type;
  const auto shown = from_text(seen, type);
  const auto right = from_text(to_text(expression.value), type);
  return shown && right && same_value(*shown, *right, ulps);
}

// Empties each answer that is right.
void keep_wrong_answers(Observation& seen, const Expression& expression, int ulps) {
  seen[Aspect::type] = plain_type(seen[Aspect::type]);
  const Type shown_type = find_type(seen[Aspect::type]).value_or(expression.type());
  for (const Aspect aspect : aspects)
    if (seen[aspect] == right_answer(expression, aspect))
      seen[aspect].clear();
  if (!seen[Aspect::value].empty() &&
      is_right_value(seen[Aspect::value], expression, shown_type, ulps))
    seen[Aspect::value].clear();
}

// The questions about some expressions, each asked once.
class QuestionList {
public:
  QuestionList(const Expressions& expressions, bool uses_extension)
      : uses_extension_(uses_extension) {
    if (!uses_extension)
      questions_.push_back({ask::Question::Kind::command, language_command});
    for (const auto& expression : expressions)
      for (const Aspect aspect : aspects)
        if (is_asked(*expression, aspect) &&
            positions_.try_emplace(gdb_command(*expression, aspect), questions_.size()).second)
          questions_.push_back(question(*expression, aspect));
  }

  const std::vector<ask::Question>& questions() const { return questions_; }

  // Empty if the debugger was lost before it came to the expression.
  std::optional<Observation> judge(const Expression& expression,
                                   const std::vector<ask::Answer>& answers) const {
    Observation seen;
    bool is_complete = true;
    for (const Aspect aspect : aspects) {
      if (!is_asked(expression, aspect))
        continue;
      const ask::Answer& answer = answers[positions_.at(gdb_command(expression, aspect))];
      if (answer.kind == ask::Answer::Kind::unasked)
        is_complete = false;
      else
        seen[aspect] = ask::describe(answer);
    }
    // The device has used up the tolerance between itself and the expression's value, so the
    // extension is within that of the device only if it gives this very value.
    keep_wrong_answers(seen, expression, uses_extension_ ? 0 : expression.ulps);
    if (!is_complete && seen.is_right())
      return std::nullopt;
    return seen;
  }

private:
  // A variable's type was declared, and needs no proof. A type tells the size, but for a vector
  // that the bare debugger has made up.
  bool is_asked(const Expression& expression, Aspect aspect) const {
    if (aspect == Aspect::value)
      return true;
    return expression.has_fixed_type && expression.form != Form::variable &&
           (aspect == Aspect::type || (expression.type().is_vector() && !uses_extension_));
  }

  bool uses_extension_;
  std::vector<ask::Question> questions_;
  std::unordered_map<std::string, std::size_t> positions_;
};

ask::Inquiry inquiry_for(const QuestionKernel& kernel, const QuestionList& list) {
  const ask::Stop stop{.file = kernel.file,
                       .line = stop_line(read_text(kernel.file)),
                       .hits = {1},
                       .questions = list.questions()};
  return {.run = {.file = kernel.file, .debug = true},
          .stops = {stop},
          .runs_to_end = kernel.runs_to_end};
}

} // namespace

std::string gdb_command(const Expression& expression, Aspect aspect) {
  const std::string text = question(expression, aspect).text;
  if (aspect == Aspect::type)
    return "whatis " + text;
  return (text.starts_with('-') ? "print -- " : "print ") + text;
}

std::string directive(const Expression& expression, Aspect aspect) {
  return fmt::format("// cldbg: {} {} => {}\n", aspect == Aspect::type ? "type" : "print",
                     question(expression, aspect).text, right_answer(expression, aspect));
}

DebuggerUnderTest::DebuggerUnderTest(Workspace& workspace, JobSettings settings,
                                     const Variables& variables, bool uses_extension)
    : workspace_(workspace), settings_(std::move(settings)), variables_(variables),
      uses_extension_(uses_extension) {
  settings_.kernel_cache = workspace.kernel_cache();
  settings_.facts_cache = workspace.new_facts_cache();
  settings_.repeat_command = "cldbg crosscheck";
}

std::vector<KernelObservations>
DebuggerUnderTest::observe_in(const std::vector<QuestionKernel>& kernels) {
  std::vector<Process> builds, jobs;
  std::vector<QuestionList> lists;
  std::vector<ask::Inquiry> inquiries;
  std::vector<fs::path> folders;
  for (const auto& kernel : kernels) {
    lists.emplace_back(kernel.expressions, uses_extension_);
    inquiries.push_back(inquiry_for(kernel, lists.back()));
    if (uses_extension_)
      inquiries.back().work_item = "0";
    folders.push_back(workspace_.fresh_folder(fmt::format("job-{}", jobs.size())));
    builds.push_back(workspace_.runner(settings_.environment, inquiries.back().run));
    jobs.push_back(ask::prepare_inquiry(inquiries.back(), settings_, folders.back()));
  }
  // Built first, into the cache, a kernel costs the debugger's time nothing.
  workspace_.run_all(std::move(builds), workspace_.kernel_time);
  const auto ended = workspace_.run_all(std::move(jobs), workspace_.debugger_time);

  std::vector<KernelObservations> results;
  for (std::size_t at = 0; at < ended.size(); ++at) {
    const ask::Replies replies = ask::collect_replies(inquiries[at], folders[at], ended[at]);
    if (version_.empty())
      version_ = replies.versions.debugger;
    results.push_back({.has_stopped = !replies.visits.empty(), .failure = replies.failure});
    if (results.back().has_stopped)
      for (const auto& expression : kernels[at].expressions)
        results.back().observations.push_back(
            lists[at].judge(*expression, replies.visits.front().answers));
  }
  return results;
}

std::vector<Observation> DebuggerUnderTest::observe(const Expressions& expressions) {
  std::vector<Observation> observations(expressions.size());
  std::vector<std::size_t> pending(expressions.size());
  std::iota(pending.begin(), pending.end(), 0);

  // A debugger that crashes or hangs is started again for the expressions after the fatal one.
  while (!pending.empty()) {
    // With the extension, every program has every type.
    auto batches = make_batches(pending, expressions, uses_extension_);
    const fs::path folder = workspace_.fresh_folder("questions");
    std::vector<QuestionKernel> kernels;
    for (Batch& batch : batches) {
      // A kernel that keeps its name and its variables from round to round is built once.
      const auto name = batch.has_variables ? fmt::format("full-{}.cl", kernels.size()) : "bare.cl";
      kernels.push_back(write_kernel(folder / name, batch, expressions, variables_));
    }
    auto results = observe_in(kernels);

    const std::size_t asked = pending.size();
    pending.clear();
    for (std::size_t at = 0; at < results.size(); ++at) {
      if (!results[at].has_stopped)
        throw Error(describe_failure(results[at].failure));
      auto seen = results[at].observations.begin();
      std::set<std::string> misread;
      for (const auto& reading : batches[at].readings)
        if (auto& observation = *seen++; observation && !(*observation)[Aspect::value].empty()) {
          misread.insert(variables_of(reading).front()->name());
          on_misread(reading, {{(*observation)[Aspect::value]}});
        }
      const auto is_misread = [&](const VariablePtr& each) {
        return misread.contains(each->name());
      };
      for (const std::size_t member : batches[at].members) {
        auto& observation = *seen++;
        if (std::ranges::any_of(variables_of(expressions[member]), is_misread))
          observations[member].counts = false;
        else if (observation)
          observations[member] = std::move(*observation);
        else
          pending.push_back(member);
      }
    }
    if (pending.size() == asked)
      throw Error(results.front().failure
                      ? describe_failure(results.front().failure)
                      : "stage debugger: it stopped in the kernel, but answered no question");
  }
  return observations;
}

} // namespace cldbg::crosscheck
