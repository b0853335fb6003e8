#pragma once

#include "runner/device/arguments.hpp"

namespace cldbg {

// A build of an emitter's text, with the arguments and the memory of the plain kernel.
class InstrumentedKernel {
public:
  InstrumentedKernel(const Device& device, const Shared<cl_program>& built, Kernel plain,
                     std::vector<Argument> arguments, const Binding& binding);

  // Returns the device's time in milliseconds.
  double run(const Range& range, cl_mem last_argument) const;

private:
  const Device& device_;
  Kernel kernel_;
  Binding binding_;
};

} // namespace cldbg
