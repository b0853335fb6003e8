#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cldbg::known {

// The programs in use, each as a name and perhaps a version: "gdb 13.1", "pocl 3.1", "gdbserver",
// and their libraries: "mpfr" for the debugger's, "llvm 18.1.8" for the runtime's. The board is
// among them as "board unix/-m32". So is its machine, as "machine aarch64", if it is another.
using Programs = std::vector<std::string>;

// A "versions:" line, such as "gdb 11..; pocl 3.1, intel". With no text, it always holds.
class VersionCondition {
public:
  VersionCondition() = default;
  // Throws Error.
  explicit VersionCondition(std::string_view text);

  bool holds(const Programs& programs) const;
  // Finding out the runtime takes a child process, so callers first ask whether it matters.
  bool names_runtime() const;
  // Whether a choice has this name, such as "gdb" or "x86_64".
  bool names(std::string_view name) const;
  const std::string& text() const { return text_; }

private:
  using Numbers = std::vector<unsigned long long>;
  struct Choice {
    std::string name;
    Numbers from, to;  // Empty for an open end.
    std::string board; // For the name "board".
  };
  static Choice parse_choice(std::string_view text);
  static bool is_in_use(const Choice& choice, const Programs& programs);

  std::string text_;
  std::vector<std::vector<Choice>> conditions_; // One choice of each must hold.
};

} // namespace cldbg::known
