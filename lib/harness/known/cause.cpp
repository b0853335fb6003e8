#include "lib/harness/known/cause.hpp"

#include "lib/base/support/text.hpp"

#include <algorithm>
#include <fmt/ranges.h>

namespace cldbg::known {
namespace {

std::vector<std::string> statements_of(const Kernel& part,
                                       std::string_view last = "data[get_global_id(0)] = 1;") {
  auto lines = part.body;
  const auto is_stop = [](const std::string& line) { return line.ends_with(stop_mark); };
  if (std::ranges::none_of(lines, is_stop))
    lines.push_back(fmt::format("{} {}", last, stop_mark));
  return lines;
}

std::string setting_of(const Attempt& attempt, const Kernel& kernel) {
  if (attempt.when == Attempt::When::in_audit)
    return fmt::format("# {}, in gdb --args cldbg-runner k.cl {}\n", attempt.versions.text(),
                       attempt.audited.is_optimised ? "--build-options=-g" : "--debug");
  constexpr std::array places = {"with no program", "at the stop", "with no debugger"};
  std::string where = places.at(static_cast<int>(attempt.when));
  if (attempt.when != Attempt::When::without_program && kernel.local_size() > 1)
    where += fmt::format(", with --local {}", kernel.local_size());
  return fmt::format("# {}, {}\n", attempt.versions.text(), where);
}

std::string commands_of(const Attempt& attempt) {
  if (attempt.when == Attempt::When::in_audit)
    return attempt.audited.commands();
  const bool is_launch = attempt.when == Attempt::When::at_launch;
  return fmt::format("{}\n", trim(attempt.command + (is_launch ? " ./k" : "")));
}

} // namespace

std::string owner_name(Owner owner) {
  return owner == Owner::debugger ? "debugger" : "runtime";
}

std::string Attempt::wrong_in_words() const {
  const Texts texts = wrong ? wrong->expand() : Texts();
  std::vector<std::string> answers(texts.exact.begin(), texts.exact.end());
  for (const auto& open : texts.open)
    answers.push_back(fmt::format("{}", fmt::join(split(open, any_text), "...")));
  return fmt::format("{}", fmt::join(answers, ", or "));
}

std::string indented(const std::vector<std::string>& lines) {
  std::string text;
  std::ptrdiff_t depth = 0;
  for (const auto& line : lines) {
    const auto own_depth = std::max<std::ptrdiff_t>(0, line.starts_with('}') ? depth - 1 : depth);
    text.append(2 * own_depth, ' ').append(line).append("\n");
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
  }
  return text;
}

int Kernel::local_size() const {
  const auto is_barrier = [](const std::string& line) { return line.starts_with("barrier("); };
  return std::ranges::any_of(body, is_barrier) ? 4 : 1;
}

std::string kernel_source(const std::vector<Kernel>& parts) {
  std::vector<std::string> lines;
  for (const auto& part : parts)
    lines.insert(lines.end(), part.definitions.begin(), part.definitions.end());
  lines.emplace_back("__kernel void testkernel(__global int *data) {");
  for (const auto& part : parts) {
    auto block = statements_of(part);
    // A __local variable must be declared in the kernel's outermost block.
    const auto is_local = [](const std::string& line) { return line.starts_with("__local "); };
    if (parts.size() > 1 && std::ranges::none_of(block, is_local)) {
      block.insert(block.begin(), "{");
      block.emplace_back("}");
    }
    // PoCL optimises in any case, and would drop a part's store that the next part overwrites.
    if (&part != &parts.back())
      block.emplace_back("((volatile __global int *)data)[get_global_id(0)] += 0;");
    lines.insert(lines.end(), block.begin(), block.end());
  }
  lines.emplace_back("}");
  return indented(lines);
}

std::string c_source(const Kernel& program) {
  std::vector<std::string> lines = program.definitions;
  if (!lines.empty())
    lines.emplace_back();
  lines.insert(lines.end(), {"int", "main (void)", "{"});
  const auto statements = statements_of(program, "return 0;");
  lines.insert(lines.end(), statements.begin(), statements.end());
  lines.emplace_back("}");
  return indented(lines);
}

std::string Cause::scope() const {
  if (!is_particular_to_opencl)
    return "";
  return *is_particular_to_opencl ? "particular to OpenCL" : "not particular to OpenCL";
}

std::string Cause::reproducer() const {
  const bool is_plain_c = attempts.empty() && !c_program.empty();
  const std::string own_source = is_plain_c       ? c_source(c_program)
                                 : kernel.empty() ? ""
                                                  : kernel_source({kernel});
  std::string text = own_source, last_source = own_source, setting;
  const auto begin_paragraph = [&](const std::string& lines) {
    text += (text.empty() ? "" : "\n") + lines;
  };
  for (const Attempt& attempt : is_plain_c ? c_attempts : attempts) {
    const bool is_audited = attempt.when == Attempt::When::in_audit;
    const std::string source = is_audited ? indented(attempt.audited.source) : own_source;
    if (attempt.when != Attempt::When::without_program && source != last_source)
      begin_paragraph(last_source = source);
    if (is_audited || setting != setting_of(attempt, kernel))
      begin_paragraph(setting = setting_of(attempt, kernel));
    text += commands_of(attempt);
    if (attempt.wrong)
      text += "  gives: " + attempt.wrong_in_words() + "\n";
    if (!attempt.right.empty())
      text += "  right: " + attempt.right + "\n";
  }
  return text;
}

} // namespace cldbg::known
