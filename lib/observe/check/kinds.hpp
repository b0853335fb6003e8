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
  // These three are mistakes of the host's, which only a whole program can have.
  failed_call,
  missing_wait,
  unwritten_buffer,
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
    {Kind::conversion, "conversion", "conversions out of range"},
    {Kind::failed_call, "failed-call", "failed calls"},
    {Kind::missing_wait, "missing-wait", "missing waits"},
    {Kind::unwritten_buffer, "unwritten-buffer", "reads of unwritten buffers"}};

// Throws Error if there is none.
Kind kind_named(std::string_view key);

constexpr const KindNames& names_of(Kind kind) {
  return all_kinds[static_cast<int>(kind)];
}

constexpr bool is_hosts(Kind kind) {
  return kind >= Kind::failed_call;
}

// A warning does not fail a run.
constexpr bool is_warning(Kind kind) {
  return kind >= Kind::division_by_zero && !is_hosts(kind);
}

struct SourceLine {
  std::string file;
  std::size_t line = 0; // 0 for no place.
  auto operator<=>(const SourceLine&) const = default;
};

// The values of --allow: KIND, or KIND:FILE:LINE. FILE is a file's path, or the end of one. A
// mistake of the host's has no line, and takes KIND:NAME with the name of a function or a kernel.
class Allowances {
public:
  // Throws Error for a malformed one.
  explicit Allowances(const std::vector<std::string>& words);

  bool allows_all(Kind kind) const;
  bool allows(Kind kind, const SourceLine& place) const;
  bool allows_mistake(Kind kind, const std::string& description) const;

private:
  std::vector<std::pair<Kind, std::string>> allowed_names_;
  std::vector<std::pair<Kind, SourceLine>> allowed_;
};

} // namespace cldbg::checks
