#pragma once

#include "lib/verify/crosscheck/known.hpp"

#include <filesystem>

namespace cldbg::crosscheck {

// Who gave the wrong answer.
enum class Witness {
  debugger,
  debug_information, // The debugger, but already for a plain variable.
  device,
  second_device,
};

// One thing that is wrong with an expression's answers.
struct Fault {
  Witness witness = Witness::debugger;
  Aspect aspect = Aspect::value;
  std::string refusal; // Its words, without the names and numbers in them; or empty.
  std::string cause;   // If it is known.

  bool operator==(const Fault&) const = default;
};

struct Mismatch {
  ExpressionPtr expression;
  Observation observation;
  Fault fault;

  // The family of the operation at fault.
  std::string operation() const;
};

// The mismatches of one cause, and the simplest of them.
struct Finding {
  Mismatch example;
  std::size_t count = 0;
  std::filesystem::path file; // Its reproducer, once written.
  bool is_reproduced = false; // Whether that file was seen to show the fault.

  bool is_known() const { return !example.fault.cause.empty(); }
};

// Tells faults apart, and groups them.
class Findings {
public:
  // VERSIONS gives those of the debugger and the witness's runtime.
  using Versions = std::function<std::vector<std::string>(Witness)>;
  Findings(const Variables& variables, const KnownFaults& known, Versions versions);

  // None, or one for each fault: a known one in the type does not hide a new one in the value.
  std::vector<Mismatch> judge(const ExpressionPtr& expression, const Observation& observation,
                              Witness witness) const;

  // MISMATCH is known, or has no operation to spare.
  void add(const Mismatch& mismatch, std::size_t count = 1);

  // The first of the candidates to have the example's fault.
  std::optional<Mismatch> first_like(const Mismatch& example, const Expressions& candidates,
                                     std::span<const Observation> observations) const;

  // Makes the examples of one witness plainer, as long as each keeps its fault.
  void polish(Witness witness, const Observer& observe);

  std::size_t size() const { return groups_.size(); }
  // New ones before known ones.
  std::vector<Finding> sorted() const;

private:
  const Variables& variables_;
  const KnownFaults& known_;
  Versions versions_;
  std::map<std::string, Finding> groups_;
};

} // namespace cldbg::crosscheck
