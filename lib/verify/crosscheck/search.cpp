#include "lib/verify/crosscheck/search.hpp"

#include "lib/verify/crosscheck/shrink.hpp"

#include <algorithm>
#include <utility>

namespace cldbg::crosscheck {
namespace {

bool takes_address(const Expression& node) {
  return node.form == Form::unary && node.word == "&";
}

bool is_counted(const ExpressionPtr& part, const ExpressionPtr& root) {
  return part == root || (part->is_number() && !part->variable && part->form != Form::literal);
}

// What the debugger is asked about SUBJECT. Addresses differ from run to run, so all that can be
// asked of a pointer by itself is whether it is null.
ExpressionPtr question_about(const ExpressionPtr& subject) {
  if (subject->is_number())
    return subject;
  const bool is_pointer = subject->shape == Shape::pointer;
  return make(Form::unary, "!", {is_pointer ? subject : make(Form::unary, "&", {subject})});
}

bool is_only_refused(const Observation& observation) {
  return std::ranges::all_of(observation.seen, [](const std::string& seen) {
    return seen.empty() || (is_refusal(seen) && !is_crash(seen));
  });
}

} // namespace

Expressions counted_parts(const ExpressionPtr& root) {
  Expressions parts;
  visit(root, [&](const ExpressionPtr& part) {
    if (is_counted(part, root))
      parts.push_back(part);
  });
  return parts;
}

Search::Search(const Variables& variables, Findings& findings, Observer debugger,
               std::vector<ConfirmingDevice> devices)
    : variables_(variables), findings_(findings), debugger_(std::move(debugger)),
      devices_(std::move(devices)) {}

void Search::admit(const Expressions& roots) {
  std::vector<Tree*> admitted;
  for (const auto& root : roots)
    admitted.push_back(&trees_.emplace_back(Tree{root}));
  for (const ConfirmingDevice& device : devices_)
    confirm(device, admitted);
}

// A part on which a device and the specification differ is the runtime's fault, unless one of its
// operands already was. Either way the debugger is not asked about it.
void Search::confirm(const ConfirmingDevice& device, const std::vector<Tree*>& trees) {
  Expressions parts;
  std::unordered_map<std::string_view, std::size_t> positions;
  for (const Tree* tree : trees)
    visit(tree->root, [&](const ExpressionPtr& part) {
      if (part->is_number() && positions.try_emplace(part->text).second)
        parts.push_back(part);
    });
  // The maths functions take long to compile, so they are kept to few kernels.
  std::stable_partition(parts.begin(), parts.end(),
                        [](const auto& part) { return part->family() != "builtin"; });
  for (std::size_t at = 0; at < parts.size(); ++at)
    positions[parts[at]->text] = at;
  const auto observations = device.observe(parts);

  for (Tree* tree : trees) {
    const std::function<bool(const ExpressionPtr&)> is_sound = [&](const ExpressionPtr& part) {
      const auto sound_operands = std::ranges::count_if(part->operands, is_sound);
      const bool inherits = sound_operands < std::ssize(part->operands);
      if (!part->is_number() || observations[positions[part->text]].is_right())
        return !inherits;
      if (!inherits)
        for (const auto& mismatch :
             findings_.judge(part, observations[positions[part->text]], device.witness))
          findings_.add(mismatch);
      // What lies inside it is not asked about either.
      visit(part, [&](const ExpressionPtr& inner) {
        const auto replacement = inner == part ? stand_in(part, variables_) : inner;
        const bool is_new = tree->settled.insert_or_assign(inner.get(), replacement).second;
        tally_.unchecked += is_new && is_counted(inner, tree->root);
      });
      return false;
    };
    is_sound(tree->root);
  }
}

// What stands for PART as an operand; or null, after adding the questions that come first.
ExpressionPtr Search::advance(Tree& tree, const ExpressionPtr& part, bool is_addressed,
                              std::vector<Question>& questions) {
  if (const auto found = tree.settled.find(part.get()); found != tree.settled.end())
    return is_addressed ? part : found->second;
  if (part->variable && part != tree.root)
    return part;

  Expressions operands;
  for (const auto& operand : part->operands)
    operands.push_back(advance(tree, operand, takes_address(*part), questions));
  if (std::ranges::count(operands, nullptr) > 0)
    return nullptr;
  const auto subject = with_operands(part, std::move(operands));
  // No variable can stand for an object whose address is taken, so it is asked about with its "&".
  if (is_addressed) {
    tally_.right += is_counted(part, tree.root);
    return subject;
  }

  const Question question{&tree, part, subject, question_about(subject)};
  if (const auto known = leaves_.find(subject->text); known != leaves_.end()) {
    settle(question, known->second);
    return tree.settled[part.get()];
  }
  questions.push_back(question);
  return nullptr;
}

void Search::settle(const Question& question, const Observation& observation) {
  const bool is_right = observation.counts && observation.is_right();
  question.tree->settled[question.part.get()] =
      is_right ? question.subject : stand_in(question.subject, variables_);
  if (is_counted(question.part, question.tree->root)) {
    if (!observation.counts)
      ++tally_.unchecked;
    else if (is_right)
      ++tally_.right;
    else
      ++(is_only_refused(observation) ? tally_.refused : tally_.wrong);
  }

  for (const auto& mismatch : findings_.judge(question.asked, observation, Witness::debugger)) {
    // A known cause that predicts the very answer leaves nothing to look for.
    if (!mismatch.fault.cause.empty()) {
      findings_.add(mismatch);
    } else if (auto alone = isolated(question.asked, variables_); alone != question.asked) {
      shrink(mismatch, {std::move(alone)});
    } else {
      shrink(mismatch, with_fewer_operations(question.asked, variables_));
    }
  }
}

void Search::shrink(const Mismatch& mismatch, Expressions candidates) {
  if (candidates.empty())
    findings_.add(mismatch);
  else
    shrinking_.push_back({mismatch, std::move(candidates)});
}

void Search::take_step(const Shrinking& shrinking, std::span<const Observation> observations) {
  if (const auto smaller =
          findings_.first_like(shrinking.mismatch, shrinking.candidates, observations))
    return shrink(*smaller, with_fewer_operations(smaller->expression, variables_));
  // If only the operation in isolation has been tried, the fault needs some of its operands' form.
  auto others = with_fewer_operations(shrinking.mismatch.expression, variables_);
  shrink(shrinking.mismatch, others.size() > observations.size() ? others : Expressions{});
}

void Search::run_round() {
  std::vector<Question> questions;
  std::erase_if(trees_, [&](Tree& tree) { return advance(tree, tree.root, false, questions); });
  const auto steps = std::exchange(shrinking_, {});

  Expressions asked;
  for (const Question& question : questions)
    asked.push_back(question.asked);
  for (const Shrinking& step : steps)
    asked.insert(asked.end(), step.candidates.begin(), step.candidates.end());
  const auto observations = debugger_(asked);

  std::span rest(observations);
  for (const Question& question : questions) {
    if (question.subject->operands.empty())
      leaves_[question.subject->text] = rest.front();
    settle(question, rest.front());
    rest = rest.subspan(1);
  }
  for (const Shrinking& step : steps) {
    take_step(step, rest.first(step.candidates.size()));
    rest = rest.subspan(step.candidates.size());
  }
  std::erase_if(trees_, [](const Tree& tree) { return tree.settled.contains(tree.root.get()); });
}

} // namespace cldbg::crosscheck
