#include "lib/verify/export/reproducer.hpp"

#include "lib/base/support/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace cldbg::exported {
namespace {

std::string source_of(const known::Cause& cause, const Reproducer& reproducer) {
  const known::Attempt& last = reproducer.attempts.back();
  if (last.when == When::without_program)
    return "";
  if (last.when == When::in_audit)
    return known::indented(last.audited.source);
  return reproducer.is_plain_c ? known::c_source(cause.c_program)
                               : known::kernel_source({cause.kernel});
}

std::size_t stop_line(const std::string& source) {
  return 1 + std::ranges::count(source.substr(0, source.find(known::stop_mark)), '\n');
}

void add_audited_steps(std::vector<SessionStep>& steps, const known::Attempt& attempt,
                       const std::string& name) {
  std::string commands = attempt.audited.commands();
  commands.replace(commands.find("k.cl"), 1, name); // These call every kernel k.cl.
  for (const auto command : split(trim(commands), '\n'))
    steps.push_back({std::string(command)});
  steps.back().attempt = &attempt;
}

// The first commands of a cause are read as OpenCL C, unless they go back to gdb's own choice. A
// session of its own can then leave the language alone.
void settle_language(Reproducer& reproducer) {
  const known::Attempt& first = reproducer.attempts[0];
  if (reproducer.is_plain_c || first.when != When::without_program)
    return;
  const bool leaves_it =
      first.command == "set language auto" && reproducer.attempts.back().when == When::at_stop;
  reproducer.sets_language = !leaves_it;
  if (leaves_it)
    std::erase_if(reproducer.attempts, [](const known::Attempt& each) {
      return each.when == When::without_program && each.command.starts_with("set language ");
    });
}

} // namespace

std::string Reproducer::debugger() const {
  return attempts.back().versions.names("lldb") ? "lldb" : "gdb";
}

std::vector<std::string> Reproducer::build_words() const {
  std::vector<std::string> words = {"cc", "-g", name + ".c", "-o", name};
  if (!is_plain_c)
    words.emplace_back("-lOpenCL");
  return words;
}

std::vector<Reproducer> reproducers_of(const known::Cause& cause, const std::string& name) {
  std::vector<Reproducer> reproducers = {
      {.attempts = cause.c_attempts, .is_plain_c = !cause.c_attempts.empty()}};
  for (const known::Attempt& attempt : cause.attempts) {
    if (attempt.when != When::without_program && attempt.when != When::at_stop)
      reproducers.push_back({.attempts = {attempt}});
    else if (!reproducers[0].is_plain_c)
      reproducers[0].attempts.push_back(attempt);
  }
  if (reproducers[0].attempts.empty())
    reproducers.erase(reproducers.begin());
  for (std::size_t at = 0; at < reproducers.size(); ++at) {
    reproducers[at].name = at == 0 ? name : fmt::format("{}-{}", name, at + 1);
    reproducers[at].source = source_of(cause, reproducers[at]);
    settle_language(reproducers[at]);
  }
  return reproducers;
}

std::vector<SessionStep> steps_of(const Reproducer& reproducer) {
  const bool starts_bare = reproducer.attempts[0].when == When::without_program;
  const bool has_program = !reproducer.source.empty();
  std::vector<SessionStep> steps;
  if (has_program && reproducer.debugger() == "gdb" && (starts_bare || !reproducer.is_plain_c))
    steps.push_back({"set breakpoint pending on"});
  if (reproducer.sets_language)
    steps.push_back({"set language opencl"});
  bool is_loaded = false;
  for (const known::Attempt& attempt : reproducer.attempts) {
    if (attempt.when != When::without_program && !std::exchange(is_loaded, true)) {
      if (reproducer.sets_language)
        steps.push_back({"set language auto"});
      steps.push_back({"file " + reproducer.name});
      if (attempt.when == When::at_stop) {
        steps.push_back(
            {fmt::format("tbreak {}:{}", reproducer.source_file(), stop_line(reproducer.source))});
        steps.push_back({"run"});
      }
    }
    if (attempt.when == When::in_audit)
      add_audited_steps(steps, attempt, reproducer.name);
    else
      steps.push_back({attempt.command, &attempt});
  }
  return steps;
}

} // namespace cldbg::exported
