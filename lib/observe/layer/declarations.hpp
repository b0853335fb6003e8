// What cldbg-runner tells a layer that it runs under. A layer offers these functions in the way of
// an OpenCL extension.
#pragma once

#include "lib/host/cldbg_host.h"
#include "lib/opencl/launch/memory_facts.hpp"

#include <CL/cl_icd.h>
#include <cstddef>
#include <cstdint>

namespace cldbg {

// The runner puts guard bytes behind each buffer, which are no part of it. It also fills all of
// each buffer and image, and gives it no flags, so FACTS spells what the launch says of those.
constexpr const char* declare_memory_name = "cldbgDeclareMemory";
using DeclareMemory = void (*)(cl_mem memory, std::size_t bytes, const char* facts);

// The next launch repeats one of a program's, and has that one's number.
constexpr const char* declare_number_name = "cldbgDeclareLaunchNumber";
using DeclareNumber = void (*)(std::uint64_t number);

namespace layer {

// Makes TABLE offer them, and the layer's own queries give the declared sizes.
void accept_declarations(cl_icd_dispatch& table);

// Plain for any other memory than the runner's.
MemoryFacts declared_facts(cl_mem memory);

} // namespace layer
} // namespace cldbg
