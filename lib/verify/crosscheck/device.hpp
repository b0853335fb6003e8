#pragma once

#include "lib/verify/crosscheck/observation.hpp"
#include "lib/verify/crosscheck/workspace.hpp"

namespace cldbg::crosscheck {

struct DeviceAnswer {
  Value value;
  int size = 0;
  std::string failure; // Instead, if a kernel with this expression alone did not build or run.
};

// Computes expressions in kernels.
class Device {
public:
  // Throws Error if ENVIRONMENT leads to no device.
  Device(Workspace& workspace, Environment environment);

  const Environment& environment() const { return environment_; }
  const std::string& runtime() const { return runtime_; } // "pocl 3.1"
  Features features() const { return features_; }

  // Throws Error if more kernels fail than a few expressions can account for.
  std::vector<DeviceAnswer> compute(const Expressions& expressions) const;
  // Where the device departs from the values that the expressions carry.
  std::vector<Observation> observe(const Expressions& expressions) const;

private:
  Workspace& workspace_;
  Environment environment_;
  std::string runtime_;
  Features features_;
};

} // namespace cldbg::crosscheck
