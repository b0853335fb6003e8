#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg {

// One check of a kernel file. docs/formats.md gives the kinds and their fields.
struct PlannedCheck {
  std::string kind;
  std::size_t line = 0;
  std::string name; // Unique in the file, and free of line numbers.
  std::vector<std::string> fields;

  bool operator==(const PlannedCheck&) const = default;
};

// The checks in file order. It holds at least one that is not a requirement.
using Plan = std::vector<PlannedCheck>;

// Whether the source has a directive, or a comment that was meant to be one.
bool has_directives(std::string_view source);

// Both throw Error with file and line. TEXT is as read_text gives it.
Plan read_plan(const std::filesystem::path& kernel);
Plan parse_plan(const std::filesystem::path& kernel, std::string_view text);

// The form in which the DejaGnu library reads a plan.
std::string format_plan(const Plan& plan);

} // namespace cldbg
