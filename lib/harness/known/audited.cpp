#include "lib/harness/known/audited.hpp"

#include "lib/base/support/error.hpp"
#include "lib/harness/known/words.hpp"

#include <charconv>
#include <fmt/core.h>

namespace cldbg::known {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool is_there = text.starts_with(prefix);
  if (is_there)
    text = trim_spaces(text.substr(prefix.size()));
  return is_there;
}

// 0 if TEXT does not start with a number.
std::size_t take_count(std::string_view& text) {
  const auto spelling = take_span(text, "0123456789");
  std::size_t count = 0;
  std::from_chars(spelling.data(), spelling.data() + spelling.size(), count);
  return count;
}

} // namespace

AuditedCheck AuditedCheck::parse(std::string_view text, std::vector<std::string> source) {
  AuditedCheck check{.source = std::move(source), .is_optimised = take_prefix(text, "--optimised")};
  check.line = take_prefix(text, "line") ? take_count(text) : 0;
  const bool has_hit = take_prefix(text, ", hit");
  check.hit = has_hit ? take_count(text) : 0;
  const bool has_subject = take_prefix(text, ":") &&
                           (text == "stop" || text == "backtrace" || text.starts_with("print "));
  if (check.line == 0 || (has_hit && check.hit == 0) || !has_subject)
    throw Error("expected 'audited: [--optimised] line N[, hit N]: print NAME|stop|backtrace "
                "=> WRONG ANSWER'");
  if (check.line > check.source.size())
    throw Error(fmt::format("the 'source' above has no line {}", check.line));
  check.subject = text;
  return check;
}

std::string AuditedCheck::name() const {
  return fmt::format("line {}: {}", line, subject);
}

std::string AuditedCheck::commands() const {
  std::string text = fmt::format("set displaced-stepping off\nbreak k.cl:{}\n", line);
  if (hit > 1)
    text += fmt::format("ignore $bpnum {}\n", hit - 1);
  if (subject == "stop")
    return text + "run\n";
  return text + (hit == 0 ? "run\n# At one of the breakpoint's hits:\n" : "run\n") + subject + "\n";
}

} // namespace cldbg::known
