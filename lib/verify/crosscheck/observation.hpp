#pragma once

#include "lib/verify/crosscheck/variables.hpp"

#include <array>

namespace cldbg::crosscheck {

enum class Aspect { value, type, size };
constexpr Aspect aspects[] = {Aspect::value, Aspect::type, Aspect::size};

std::string aspect_name(Aspect aspect);

// What the specification says, in a directive's spelling.
std::string right_answer(const Expression& expression, Aspect aspect);

// Where a debugger's or a device's answers for one expression were wrong.
struct Observation {
  // Each is empty if the answer was right. A refusal is in angle brackets: "<error: ...>".
  std::array<std::string, std::size(aspects)> seen;
  // False if the debugger misread one of the variables. Its answers then say nothing.
  bool counts = true;

  std::string& operator[](Aspect aspect) { return seen[static_cast<int>(aspect)]; }
  const std::string& operator[](Aspect aspect) const { return seen[static_cast<int>(aspect)]; }
  bool is_right() const { return seen == decltype(seen){}; }
};

inline bool is_refusal(std::string_view seen) {
  return seen.starts_with('<');
}

// The debugger died, hung, or failed one of its own assertions.
inline bool is_crash(std::string_view seen) {
  return seen.starts_with("<lost") || seen.find("internal-error") != seen.npos;
}

// One observation for each expression.
using Observer = std::function<std::vector<Observation>(const Expressions&)>;

} // namespace cldbg::crosscheck
