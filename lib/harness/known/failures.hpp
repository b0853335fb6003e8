#pragma once

#include "lib/harness/known/cause.hpp"

#include <filesystem>

// The one reader of known failures. docs/known-failures.md has the format.
namespace cldbg::known {

// A "check:" or "maybe:" line, with what the lines above it said.
struct Entry {
  std::string cause;
  Owner owner = Owner::debugger;
  VersionCondition versions;
  bool always_fails = true; // False for "maybe:".
  Pattern test, check, answer;

  const Place& place() const { return check.place; }
};

// A "crosscheck:" or "audit:" line. lib/verify/crosscheck or lib/verify/audit gives its text a
// meaning.
struct Rule {
  std::string cause;
  Owner owner = Owner::debugger;
  std::optional<VersionCondition> versions;
  std::string text;
  Place place;
};

// A "fixed:" line.
struct Fix {
  std::string cause;
  VersionCondition versions;
  Pattern debugger; // The path of its program.
};

// The debugger under test, as far as fixes go.
struct Subject {
  std::filesystem::path program;
  std::vector<std::string> fixed; // The causes that options declare fixed in it.
  Programs board;                 // What "versions" can say of its board.
};

struct Failures {
  std::vector<Cause> causes; // In the order of the files.
  std::vector<Entry> entries;
  std::vector<Rule> rules;      // For crosscheck.
  std::vector<Rule> signatures; // For audit.
  std::vector<Fix> fixes;

  // Adds the lines of one file. Throws Error, with FILE and the line.
  void parse(const std::string& file, std::string_view text);

  // By its id, or by a former one that a stored file may hold. Null if there is none.
  const Cause* find_cause(std::string_view id) const;
  // For an option. Throws Error unless ID is the present id of a cause with an entry or a rule.
  const Cause& require_cause(const std::string& id) const;

  // Whether CAUSE excuses nothing for this debugger, with these versions.
  bool is_fixed(const std::string& cause, const Subject& subject, const Programs& programs) const;
};

// The file of cldbg's own known failures.
std::filesystem::path own_file();

// cldbg's own known failures, and then those in FILES. Throws Error.
Failures read_failures(const std::vector<std::string>& files);

} // namespace cldbg::known
