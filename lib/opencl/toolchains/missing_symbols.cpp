#include "lib/opencl/toolchains/missing_symbols.hpp"

#include "lib/host/traits.h"

#include <cstdlib>
#include <dlfcn.h>

namespace cldbg {

void supply_missing_symbols(cl_device_id device) {
  const int first = cldbg_profile_traits(cldbg_device_profile(device))->lacks_symbols_from;
  char* version = first > 0 ? cldbg_runtime_version(device, nullptr) : nullptr;
  // For dlopen, $ORIGIN is the folder of the program or library that calls it.
  if (version && std::strtol(version, nullptr, 10) >= first)
    dlopen("$ORIGIN/cldbg-missing-symbols.so", RTLD_NOW | RTLD_GLOBAL);
  std::free(version);
}

} // namespace cldbg
