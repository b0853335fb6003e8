// The writable variables that outlast a launch: those of the program's scope, and static ones. Each
// build has its own, so a build with cldbg's code must be given what earlier launches have left.
#pragma once

#include "lib/observe/recording/recording.hpp"
#include "runner/device/program.hpp"

namespace cldbg {

class ProgramVariables {
public:
  ProgramVariables() = default;
  // Those that the recorded kernel uses.
  explicit ProgramVariables(const recording::Program& program);

  bool empty() const { return variables_.empty(); }

  // The kernel that saves and loads them, to follow the program's text. Throws Error if one cannot
  // be copied to another build.
  std::string copying_kernel() const;
  bool are_saved() const { return !saved_.empty(); }
  // PROGRAM has that kernel.
  void save(const Device& device, const Shared<cl_program>& program);
  void load(const Device& device, const Shared<cl_program>& program) const;

  // Makes the saved values the first contents of their regions.
  void keep_in(recording::Program& program) const;

private:
  struct Variable {
    recording::Id region;
    std::string name;
    std::size_t offset, size;
    std::string refusal; // Why it cannot be copied.
  };

  std::vector<Variable> variables_;
  std::size_t size_ = 0;
  std::string saved_;
};

} // namespace cldbg
