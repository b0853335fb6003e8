#pragma once

#include "lib/crosscheck/observation.hpp"

#include <filesystem>

namespace cldbg::crosscheck {

enum class Owner { debugger, runtime };

// The "crosscheck:" lines of the known failures, which docs/crosscheck.md describes.
class KnownFaults {
public:
  // Throws Error, with file and line.
  void read(const std::filesystem::path& file);
  void parse(const std::string& file, std::string_view text);

  // The cause that predicts this very answer, or nothing. VERSIONS are those in use: "gdb 13.1".
  std::string cause_of(const ExpressionPtr& expression, Aspect aspect, const std::string& seen,
                       Owner owner, const std::vector<std::string>& versions) const;

  struct Rule {
    std::string cause, versions;
    Owner owner = Owner::debugger;
    Aspect aspect = Aspect::value;
    std::string operations;
    std::vector<std::string> operands;
    std::string condition, answer;
  };

private:
  std::vector<Rule> rules_;
};

} // namespace cldbg::crosscheck
