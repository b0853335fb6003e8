// Calls to an extension function do not pass through the loader. So the application is given a
// wrapper, which calls the function of the kernel's own platform.
#pragma once

#include "lib/observe/layer/layer.hpp"

namespace cldbg::layer {

template <typename... Arguments>
cl_int call_extension(const char* name, cl_kernel kernel, Arguments... arguments) {
  auto* context = ask<cl_context>(next.clGetKernelInfo, kernel, CL_KERNEL_CONTEXT);
  const auto devices = ask_list<cl_device_id>(next.clGetContextInfo, context, CL_CONTEXT_DEVICES);
  if (devices.empty())
    return CL_INVALID_KERNEL;
  void* function = next.clGetExtensionFunctionAddressForPlatform(
      cldbg_device_platform(devices.front(), nullptr), name);
  return function ? reinterpret_cast<cl_int (*)(Arguments...)>(function)(arguments...)
                  : CL_INVALID_OPERATION;
}

inline constexpr char intel_pointer[] = "clSetKernelArgMemPointerINTEL";
inline constexpr char arm_pointer[] = "clSetKernelArgSVMPointerARM";
inline constexpr char device_pointer[] = "clSetKernelArgDevicePointerEXT";

// Hears that an argument was set to a bare pointer, with the result CODE, and returns that.
using NotePointer = cl_int(cl_int code, cl_kernel kernel, cl_uint index);

template <NotePointer* Note, const char* Name, typename Pointer>
cl_int set_pointer(cl_kernel kernel, cl_uint index, Pointer value) {
  return Note(call_extension(Name, kernel, kernel, index, value), kernel, index);
}

// The wrapper for an extension that sets an argument to a bare pointer. Null for any other NAME.
template <NotePointer* Note>
void* pointer_setter(std::string_view name) {
  if (name == intel_pointer)
    return reinterpret_cast<void*>(set_pointer<Note, intel_pointer, const void*>);
  if (name == arm_pointer)
    return reinterpret_cast<void*>(set_pointer<Note, arm_pointer, const void*>);
  if (name == device_pointer)
    return reinterpret_cast<void*>(set_pointer<Note, device_pointer, cl_ulong>);
  return nullptr;
}

} // namespace cldbg::layer
