#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cldbg::known {

// The check of an audit that an "audited:" line names, and the kernel that it belongs to.
struct AuditedCheck {
  std::vector<std::string> source; // The lines of a whole file, with its launch directive.
  bool is_optimised = false;
  std::size_t line = 0;
  std::size_t hit =
      0; // Of the line's breakpoint, from 1. It is 0 where any hit may show the fault.
  std::string subject; // "print NAME", "stop" or "backtrace".

  // TEXT is "[--optimised] line N[, hit N]: SUBJECT". Throws Error.
  static AuditedCheck parse(std::string_view text, std::vector<std::string> source);

  // As the audit's results name it.
  std::string name() const;
  // The lines that make a plain GDB show the same.
  std::string commands() const;
};

} // namespace cldbg::known
