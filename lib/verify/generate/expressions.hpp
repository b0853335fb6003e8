// Random expressions whose value is defined whatever their variables hold, and has no side effect.
#pragma once

#include "lib/base/support/choices.hpp"
#include "lib/opencl/clc/type.hpp"
#include "lib/verify/generate/program.hpp"

namespace cldbg::generate {

// A scalar or vector that can be named: a variable, or a part of one.
struct Access {
  std::string form; // With a '$' for each index.
  clc::Type type;
  std::vector<std::size_t> bounds; // Of the indexes.
  std::string variable;
  bool is_writable = true;
  bool is_addressable = true; // Whether its address is a __private pointer.
};

class ExpressionMaker {
public:
  // VISIBLE changes as the statements are made.
  ExpressionMaker(SeededChoices& choices, const std::vector<Access>& visible)
      : choices_(choices), visible_(visible) {}

  clc::Type any_type();
  Expression value(clc::Type type, int depth = 2);
  Expression condition();
  // The access with its indexes filled in. No constant can stand for it.
  Expression place(const Access& access);
  // An unsigned number below BOUND.
  Expression index(std::size_t bound);

private:
  Expression literal(clc::Type type);
  Expression leaf(clc::Type type);
  Expression operation(clc::Type type, int depth);
  Expression vector_of_parts(clc::Type type);

  SeededChoices& choices_;
  const std::vector<Access>& visible_;
};

} // namespace cldbg::generate
