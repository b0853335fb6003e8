// Making a value lane by lane, and what the functions that do so need to know of types.
#pragma once

#include "lib/opencl/clc/value.hpp"

namespace cldbg::clc {

template <typename Compute>
Value each_lane(Type type, Compute compute) {
  Value result{type, {}};
  for (int at = 0; at < type.width; ++at)
    result.lanes.push_back(compute(at));
  return result;
}

// True is 1 in a scalar, and -1 in a vector.
template <typename Test>
Value each_truth(Type operands, Test test) {
  const int truth = operands.is_vector() ? -1 : 1;
  return each_lane(truth_type(operands),
                   [&](int at) { return Lane{.integer = test(at) ? truth : 0}; });
}

Type integer_type(int element_size, bool is_signed, int width);

double least_normal(Type type);

// The next value of the floating type above LANE, or else below it.
Lane neighbour(const Lane& lane, Type type, bool is_above);

} // namespace cldbg::clc
