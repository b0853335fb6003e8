#pragma once

#include "lib/opencl/launch/launch.hpp"

namespace cldbg {

// Throws Error unless the global id is empty, or lies in one of the launches.
void check_work_item(const Sizes& work_item, const std::vector<Launch>& launches);

} // namespace cldbg
