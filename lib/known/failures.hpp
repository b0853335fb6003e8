#pragma once

#include "lib/known/pattern.hpp"
#include "lib/known/versions.hpp"

#include <optional>

// The one reader of known failures. docs/known-failures.md has the format.
namespace cldbg::known {

enum class Owner { debugger, runtime };

std::string owner_name(Owner owner);

// A "check:" or "maybe:" line, with what the lines above it said.
struct Entry {
  std::string cause;
  Owner owner = Owner::debugger;
  VersionCondition versions;
  bool always_fails = true; // False for "maybe:".
  Pattern test, check, answer;

  const Place& place() const { return check.place; }
};

// A "crosscheck:" line. lib/crosscheck gives its text a meaning.
struct Rule {
  std::string cause;
  Owner owner = Owner::debugger;
  std::optional<VersionCondition> versions;
  std::string text;
  Place place;
};

struct Failures {
  std::vector<Entry> entries;
  std::vector<Rule> rules;

  // Adds the lines of one file. Throws Error, with FILE and the line.
  void parse(const std::string& file, std::string_view text);
};

// cldbg's own known failures, and then those in FILES. Throws Error.
Failures read_failures(const std::vector<std::string>& files);

} // namespace cldbg::known
