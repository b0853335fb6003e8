// cldbg-loader.so stands in for an OpenCL loader that has no layers, such as CUDA's. It passes each
// call through the layers of OPENCL_LAYERS, and then to that loader, so a program sees the same
// platforms as without it. guest_libraries.cpp preloads it, which serves a program that links a
// loader, and puts it first in the library path under a loader's names, for one that uses dlopen.

#include "lib/host/cldbg_host.h"
#include "lib/observe/layer/loader_functions.hpp"

#include <CL/cl_icd.h>
#include <CL/cl_layer.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>

// Programs still call the deprecated functions.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// The linker puts this at the start of the library. NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start;

namespace cldbg::layer {
namespace {

// The loader that the program has found in spite of the library path, or else the one beside this.
const char* real_loader() {
  const char* file = "$ORIGIN/real-loader";
  const auto note_loader = [](dl_phdr_info* library, std::size_t, void* found) {
    const auto own_base = reinterpret_cast<ElfW(Addr)>(&__ehdr_start);
    if (!std::strstr(library->dlpi_name, "/libOpenCL") || library->dlpi_addr == own_base)
      return 0;
    *static_cast<const char**>(found) = library->dlpi_name;
    return 1;
  };
  dl_iterate_phdr(note_loader, &file);
  return file;
}

const cl_icd_dispatch* table_of_real_loader() {
  static cl_icd_dispatch table;
  void* loader = dlopen(real_loader(), RTLD_NOW);
  if (!loader) {
    std::fprintf(stderr, "cldbg: %s\n", dlerror());
    std::_Exit(2);
  }
#define CLDBG_FIND(name) table.name = reinterpret_cast<decltype(table.name)>(dlsym(loader, #name));
  CLDBG_LOADER_FUNCTIONS(CLDBG_FIND)
  return &table;
}

// A file that is no layer is passed over, as other loaders do.
const cl_icd_dispatch* with_layer(const char* file, const cl_icd_dispatch* below) {
  if (dlopen(file, RTLD_NOW | RTLD_NOLOAD))
    return below; // The program has found a loader with layers after all.
  constexpr cl_uint size = sizeof(cl_icd_dispatch) / sizeof(void*);
  void* layer = dlopen(file, RTLD_NOW);
  auto* start = layer ? reinterpret_cast<pfn_clInitLayer>(dlsym(layer, "clInitLayer")) : nullptr;
  cl_uint count = 0;
  const cl_icd_dispatch* own = nullptr;
  if (!start || start(size, below, &count, &own) != CL_SUCCESS)
    return below;
  // A layer leaves out the calls that it does not change.
  auto* merged = new cl_icd_dispatch(*below);
  for (cl_uint at = 0; at < count && at < size; ++at)
    if (void* function = reinterpret_cast<void* const*>(own)[at])
      reinterpret_cast<void**>(merged)[at] = function;
  return merged;
}

const cl_icd_dispatch& outermost_table() {
  static const cl_icd_dispatch& table = *[] {
    const cl_icd_dispatch* outermost = table_of_real_loader();
    const char* setting = std::getenv("OPENCL_LAYERS");
    char* files = strdup(setting ? setting : "");
    cl_uint platforms = 0;
    outermost->clGetPlatformIDs(0, nullptr, &platforms); // A loader starts at its first call.
    for (char *rest = files, *file; (file = strsep(&rest, ":"));)
      outermost = with_layer(file, outermost);
    std::free(files);
    return outermost;
  }();
  return table;
}

template <auto member, typename Result, typename... Arguments>
auto forwarder(Result (*cl_icd_dispatch::* /*for its type*/)(Arguments...)) {
  return +[](Arguments... arguments) { return (outermost_table().*member)(arguments...); };
}

} // namespace
} // namespace cldbg::layer

using AnyFunction = void (*)();

// A template's instance cannot have a C name, but an indirect function can resolve to one. The
// resolver runs before this library's constructors, so it only returns an address.
#define CLDBG_EXPORT(name)                                                                         \
  extern "C" AnyFunction resolve_##name() {                                                        \
    constexpr auto member = &cl_icd_dispatch::name;                                                \
    return reinterpret_cast<AnyFunction>(cldbg::layer::forwarder<member>(member));                 \
  }                                                                                                \
  [[gnu::visibility("default"), gnu::ifunc("resolve_" #name)]] void export_##name() asm(#name);
CLDBG_LOADER_FUNCTIONS(CLDBG_EXPORT)
