#include "lib/observe/layer/declarations.hpp"

#include "lib/observe/layer/calls.hpp"

#include <cstring>

namespace cldbg::layer {
namespace {

struct DeclaredMemory {
  std::size_t bytes;
  MemoryFacts facts;
};

struct Declarations {
  std::mutex mutex;
  std::map<cl_mem, DeclaredMemory> by_handle;
};
Declarations& declarations = immortal<Declarations>();

// The entry goes with the memory, as its handle may be used again.
void declare_memory(cl_mem memory, std::size_t bytes, const char* facts) {
  const auto forget = [](cl_mem released, void* /*data*/) {
    const std::lock_guard lock(declarations.mutex);
    declarations.by_handle.erase(released);
  };
  next.clSetMemObjectDestructorCallback(memory, forget, nullptr);
  std::string_view text = facts;
  const std::lock_guard lock(declarations.mutex);
  declarations.by_handle[memory] = {bytes, take_memory_facts(text)};
}

} // namespace

MemoryFacts declared_facts(cl_mem memory) {
  const std::lock_guard lock(declarations.mutex);
  const auto declared = declarations.by_handle.find(memory);
  return declared == declarations.by_handle.end() ? MemoryFacts{} : declared->second.facts;
}

void accept_declarations(cl_icd_dispatch& table) {
  static const auto find_function = table.clGetExtensionFunctionAddressForPlatform;
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
    if (name && std::string_view(name) == declare_memory_name)
      return reinterpret_cast<void*>(DeclareMemory{declare_memory});
    if (name && std::string_view(name) == declare_number_name)
      return reinterpret_cast<void*>(DeclareNumber{number_next_launch});
    return find_function(platform, name);
  };
  static const auto ask_runtime = next.clGetMemObjectInfo;
  next.clGetMemObjectInfo = [](cl_mem memory, cl_mem_info what, size_t size, void* value,
                               size_t* needed) {
    const cl_int code = ask_runtime(memory, what, size, value, needed);
    const std::lock_guard lock(declarations.mutex);
    if (const auto declared = declarations.by_handle.find(memory);
        code == CL_SUCCESS && what == CL_MEM_SIZE && value &&
        declared != declarations.by_handle.end())
      std::memcpy(value, &declared->second.bytes, sizeof(std::size_t));
    return code;
  };
}

} // namespace cldbg::layer
