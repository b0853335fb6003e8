// The kinds of fault that a check looks for, and those that the user accepts.
#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg::checks {

enum class Kind {
  invalid_access,
  race,
  uninitialised,
  divergence,
  endless_loop,
  // These three are warnings.
  division_by_zero,
  overflow,
  conversion,
};

struct KindNames {
  Kind kind;
  const char* key;   // For --allow and JSON.
  const char* title; // For the summary.
};
constexpr KindNames all_kinds[] = {
    {Kind::invalid_access, "invalid-access", "invalid accesses"},
    {Kind::race, "race", "races"},
    {Kind::uninitialised, "uninitialised", "uninitialised values"},
    {Kind::divergence, "divergence", "divergent barriers"},
    {Kind::endless_loop, "endless-loop", "endless loops"},
    {Kind::division_by_zero, "division-by-zero", "divisions by zero"},
    {Kind::overflow, "overflow", "signed overflows"},
    {Kind::conversion, "conversion", "conversions out of range"}};

constexpr const KindNames& names_of(Kind kind) {
  return all_kinds[static_cast<int>(kind)];
}

// A warning does not fail a run.
constexpr bool is_warning(Kind kind) {
  return kind >= Kind::division_by_zero;
}

struct SourceLine {
  std::string file;
  std::size_t line = 0; // 0 for no place.
  auto operator<=>(const SourceLine&) const = default;
};

// The values of --allow: KIND, or KIND:FILE:LINE. FILE is a file's path, or the end of one.
class Allowances {
public:
  // Throws Error for a malformed one.
  explicit Allowances(const std::vector<std::string>& words);

  bool allows_all(Kind kind) const;
  bool allows(Kind kind, const SourceLine& place) const;

private:
  std::vector<std::pair<Kind, SourceLine>> allowed_;
};

} // namespace cldbg::checks
