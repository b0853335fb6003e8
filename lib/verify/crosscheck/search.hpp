#pragma once

#include "lib/verify/crosscheck/findings.hpp"

#include <list>
#include <unordered_map>

namespace cldbg::crosscheck {

// The parts of ROOT that count as expressions: ROOT, and each operation that yields a number.
Expressions counted_parts(const ExpressionPtr& root);

// Checks expressions from the inside out, in rounds. An operation is put to the debugger once its
// operands have been, and each that it got wrong has given way to a variable with the right value.
// So a mismatch lies in the outermost operation, and no fault hides another.
class Search {
public:
  struct ConfirmingDevice {
    Witness witness;
    Observer observe;
  };

  // DEVICES confirm each value before DEBUGGER is held to it.
  Search(const Variables& variables, Findings& findings, Observer debugger,
         std::vector<ConfirmingDevice> devices);

  void admit(const Expressions& roots);
  bool is_busy() const { return !trees_.empty() || !shrinking_.empty(); }
  void run_round();

  struct Tally {
    std::size_t right = 0;
    std::size_t wrong = 0; // Or the debugger crashed.
    std::size_t refused = 0;
    std::size_t unchecked = 0; // A runtime's fault stood in the way.

    std::size_t total() const { return right + wrong + refused + unchecked; }
  };
  const Tally& tally() const { return tally_; }

private:
  struct Tree {
    ExpressionPtr root;
    // For each part that is done with, what stands for it as an operand.
    std::unordered_map<const Expression*, ExpressionPtr> settled;
  };
  struct Question {
    Tree* tree;
    ExpressionPtr part;    // As it was generated.
    ExpressionPtr subject; // With settled operands.
    ExpressionPtr asked;
  };
  struct Shrinking {
    Mismatch mismatch;
    Expressions candidates;
  };

  void confirm(const ConfirmingDevice& device, const std::vector<Tree*>& trees);
  ExpressionPtr advance(Tree& tree, const ExpressionPtr& part, bool is_addressed,
                        std::vector<Question>& questions);
  void settle(const Question& question, const Observation& observation);
  void shrink(const Mismatch& mismatch, Expressions candidates);
  void take_step(const Shrinking& shrinking, std::span<const Observation> observations);

  const Variables& variables_;
  Findings& findings_;
  Observer debugger_;
  std::vector<ConfirmingDevice> devices_;
  std::list<Tree> trees_;
  std::vector<Shrinking> shrinking_;
  std::unordered_map<std::string, Observation> leaves_; // Literals recur, and are asked once.
  Tally tally_;
};

} // namespace cldbg::crosscheck
