#include "lib/harness/plan/plan.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/plan/spelling.hpp"
#include "lib/opencl/clc/scanner.hpp"
#include "lib/opencl/launch/kernel_file.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <unordered_map>
#include <utility>

namespace cldbg {
namespace {

constexpr std::size_t max_check_bytes = 65536;

bool is_identifier(std::string_view word) {
  const auto is_letter = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  };
  return !word.empty() && is_letter(word[0]) &&
         std::ranges::all_of(word, [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); });
}

bool is_label(std::string word) {
  std::ranges::replace(word, '-', '_');
  return is_identifier(word);
}

// The numbers of the lines that start with code, and not with a comment or a '#'.
std::vector<std::size_t> code_lines(std::string_view source) {
  std::vector<std::size_t> numbers;
  for (clc::Scanner scanner(source); const auto piece = scanner.next();)
    if (piece->is_code() && !piece->follows_code && piece->text != "#")
      numbers.push_back(piece->line);
  return numbers;
}

// Hands out "NAME", then "NAME #2", and so on.
class UniqueNames {
public:
  std::string take(const std::string& wanted) {
    std::size_t& uses = uses_[wanted];
    std::string name = wanted;
    if (uses++ > 0)
      while (!uses_.emplace(name = fmt::format("{} #{}", wanted, uses), 1).second)
        ++uses;
    return name;
  }

private:
  std::unordered_map<std::string, std::size_t> uses_;
};

class Planner {
public:
  Planner(fs::path kernel, std::string_view source)
      : kernel_(std::move(kernel)), directives_(scan_directives(source)),
        code_lines_(code_lines(source)) {
    if (const std::size_t line = misspelt_marker(source, directives_))
      throw error_at(kernel_, line,
                     "this is not a directive; start the comment with exactly '// cldbg: '");
  }

  Plan plan() && {
    for (auto& directive : directives_) {
      at_ = &directive;
      if (directive.verb != "launch")
        clean(directive.text);
      if (directive.verb == "label")
        define_label();
    }
    for (const auto& directive : directives_) {
      at_ = &directive;
      add_directive();
    }
    if (std::ranges::all_of(plan_, [](const auto& check) { return check.kind == "require"; }))
      throw error_at(kernel_, directives_.empty() ? 1 : directives_.front().line,
                     "nothing to check: a test needs a '// cldbg: break' comment, or a "
                     "'// cldbg: launch' comment with --expect");
    return std::move(plan_);
  }

private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw error_at(kernel_, at_->line, cause);
  }

  // A control character would be a key press to the debugger: a tab asks it for completions.
  void clean(std::string& text) const {
    if (text.size() > max_check_bytes)
      refuse(fmt::format("the directive is longer than the limit of {} bytes", max_check_bytes));
    if (!is_printable(text))
      refuse("the directive has a control character, or is not UTF-8");
    std::ranges::replace(text, '\t', ' ');
  }

  // The line that the directive marks: its own, or else the next one with code.
  std::size_t marked_line() const {
    if (at_->follows_code)
      return at_->line;
    const auto next = std::ranges::upper_bound(code_lines_, at_->line);
    if (next == code_lines_.end())
      refuse(fmt::format("no code follows '{}'", at_->verb));
    return *next;
  }

  void define_label() {
    if (!is_label(at_->text))
      refuse("write 'label NAME', with a name of letters, digits, '_' and '-'");
    const std::size_t line = marked_line();
    if (const auto [former, is_new] = label_lines_.emplace(at_->text, line); !is_new)
      refuse(fmt::format("the label '{}' already marks line {}", at_->text, former->second));
    line_labels_.emplace(line, at_->text);
  }

  void add(std::size_t line, const std::string& name, std::vector<std::string> fields) {
    const std::string kind = at_->verb == "launch" ? "expect" : at_->verb;
    plan_.push_back({kind, line, names_.take(name), std::move(fields)});
  }

  void add_at_stop(const std::string& name, std::vector<std::string> fields) {
    if (stop_.empty())
      refuse(fmt::format("'{}' needs a 'break' before it", at_->verb));
    add(at_->line, place_ + ": " + name, std::move(fields));
  }

  // The two sides of "=>". One with spaces around it wins, so that either side can hold another.
  std::pair<std::string, std::string> sides(std::string_view form) const {
    const std::string text = " " + at_->text + " ";
    auto arrow = text.find(" => ");
    arrow = arrow != std::string::npos ? arrow + 1 : text.find("=>");
    if (arrow == std::string::npos)
      refuse(fmt::format("'=>' is missing: write '{}'", form));
    std::string left(trim(std::string_view(text).substr(0, arrow)));
    std::string right(trim(std::string_view(text).substr(arrow + 2)));
    const bool takes_left = !form.starts_with(at_->verb + " =>");
    if (left.empty() == takes_left || (right.empty() && at_->verb != "gdb"))
      refuse(fmt::format("write '{}'", form));
    if (left.ends_with('\\'))
      refuse("a final backslash would make the debugger wait for another line");
    return {std::move(left), std::move(right)};
  }

  void add_directive() {
    const std::string& verb = at_->verb;
    if (verb == "print")
      add_question("print EXPRESSION => VALUE");
    else if (verb == "type")
      add_question("type EXPRESSION => TYPE");
    else if (verb == "gdb")
      add_question("gdb COMMAND => TEXT");
    else if (verb == "break")
      add_break();
    else if (verb == "next" || verb == "step" || verb == "finish")
      add_move();
    else if (verb == "backtrace")
      add_backtrace();
    else if (verb == "require")
      add_requirement();
    else if (verb == "launch")
      add_launch();
    else if (verb != "label")
      refuse_verb();
  }

  [[noreturn]] void refuse_verb() const {
    std::string known;
    for (const auto verb : directive_verbs)
      known.append(known.empty() ? "" : ", ").append(verb);
    refuse(fmt::format("unknown directive '{}'; the directives are {}", excerpt(at_->verb), known));
  }

  void add_question(std::string_view form) {
    auto [question, answer] = sides(form);
    add_at_stop(at_->verb + " " + question, {question, answer});
  }

  std::string work_item() const {
    constexpr std::string_view keyword = "work-item ";
    if (at_->text.empty())
      return "";
    if (!at_->text.starts_with(keyword))
      refuse("write 'break' or 'break work-item X[,Y[,Z]]'");
    try {
      return format_sizes(
          parse_sizes(std::string(trim(at_->text.substr(keyword.size()))), 0, "work-item"));
    } catch (const Error& failure) {
      refuse(failure.what());
    }
  }

  void add_break() {
    const std::size_t line = marked_line();
    const auto label = line_labels_.find(line);
    const std::string number = std::to_string(++stops_);
    stop_ = place_ = names_.take("stop " + (label != line_labels_.end() ? label->second : number));
    add(line, stop_ + ": break", {work_item()});
  }

  void add_move() {
    const std::string label = sides(at_->verb + " => LABEL").second;
    const auto target = label_lines_.find(label);
    if (target == label_lines_.end())
      refuse(fmt::format("no line has '// cldbg: label {}'", excerpt(label)));
    add_at_stop(at_->verb + " to " + label, {std::to_string(target->second)});
    place_ = stop_ + ", at " + label;
  }

  void add_backtrace() {
    const std::string list = sides("backtrace => INNER, OUTER").second;
    std::vector<std::string> frames;
    for (const auto frame : split(list, ','))
      if (!is_identifier(frames.emplace_back(trim(frame))))
        refuse(fmt::format("'{}' is not a function's name", excerpt(frames.back())));
    add_at_stop("backtrace", std::move(frames));
  }

  void add_requirement() {
    const std::string& feature = at_->text;
    if (feature != "images" && !(feature.starts_with("cl_") && is_identifier(feature)))
      refuse("write 'require images', or 'require' and one extension, such as cl_khr_fp64");
    add(at_->line, "require " + feature, {feature});
  }

  void add_launch() {
    if (!parse_launch_line(*at_, kernel_).expectations.empty() && !std::exchange(expects_, true))
      add(at_->line, "expect", {});
  }

  fs::path kernel_;
  std::vector<Directive> directives_;
  std::vector<std::size_t> code_lines_;
  const Directive* at_ = nullptr;
  std::unordered_map<std::string, std::size_t> label_lines_;
  std::unordered_map<std::size_t, std::string> line_labels_;
  UniqueNames names_;
  std::size_t stops_ = 0;
  std::string stop_;  // "stop 2"
  std::string place_; // The same, or "stop 2, at LABEL" after a move.
  bool expects_ = false;
  Plan plan_;
};

} // namespace

bool has_directives(std::string_view source) {
  return !scan_directives(source).empty() || misspelt_marker(source, {}) != 0;
}

Plan parse_plan(const fs::path& kernel, std::string_view text) {
  return Planner(kernel, text).plan();
}

Plan read_plan(const fs::path& kernel) {
  return parse_plan(kernel, read_text(kernel, max_source_bytes));
}

} // namespace cldbg
