#define _GNU_SOURCE
#include "internal.h"

#include <CL/cl_ext.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define NAMED(code)                                                                                \
  case code:                                                                                       \
    return #code

const char* cldbg_error_name(cl_int code) {
  switch (code) {
    NAMED(CL_SUCCESS);
    NAMED(CL_DEVICE_NOT_FOUND);
    NAMED(CL_DEVICE_NOT_AVAILABLE);
    NAMED(CL_COMPILER_NOT_AVAILABLE);
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    NAMED(CL_OUT_OF_RESOURCES);
    NAMED(CL_OUT_OF_HOST_MEMORY);
    NAMED(CL_PROFILING_INFO_NOT_AVAILABLE);
    NAMED(CL_MEM_COPY_OVERLAP);
    NAMED(CL_IMAGE_FORMAT_MISMATCH);
    NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED);
    NAMED(CL_BUILD_PROGRAM_FAILURE);
    NAMED(CL_MAP_FAILURE);
    NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    NAMED(CL_COMPILE_PROGRAM_FAILURE);
    NAMED(CL_LINKER_NOT_AVAILABLE);
    NAMED(CL_LINK_PROGRAM_FAILURE);
    NAMED(CL_DEVICE_PARTITION_FAILED);
    NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    NAMED(CL_INVALID_VALUE);
    NAMED(CL_INVALID_DEVICE_TYPE);
    NAMED(CL_INVALID_PLATFORM);
    NAMED(CL_INVALID_DEVICE);
    NAMED(CL_INVALID_CONTEXT);
    NAMED(CL_INVALID_QUEUE_PROPERTIES);
    NAMED(CL_INVALID_COMMAND_QUEUE);
    NAMED(CL_INVALID_HOST_PTR);
    NAMED(CL_INVALID_MEM_OBJECT);
    NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    NAMED(CL_INVALID_IMAGE_SIZE);
    NAMED(CL_INVALID_SAMPLER);
    NAMED(CL_INVALID_BINARY);
    NAMED(CL_INVALID_BUILD_OPTIONS);
    NAMED(CL_INVALID_PROGRAM);
    NAMED(CL_INVALID_PROGRAM_EXECUTABLE);
    NAMED(CL_INVALID_KERNEL_NAME);
    NAMED(CL_INVALID_KERNEL_DEFINITION);
    NAMED(CL_INVALID_KERNEL);
    NAMED(CL_INVALID_ARG_INDEX);
    NAMED(CL_INVALID_ARG_VALUE);
    NAMED(CL_INVALID_ARG_SIZE);
    NAMED(CL_INVALID_KERNEL_ARGS);
    NAMED(CL_INVALID_WORK_DIMENSION);
    NAMED(CL_INVALID_WORK_GROUP_SIZE);
    NAMED(CL_INVALID_WORK_ITEM_SIZE);
    NAMED(CL_INVALID_GLOBAL_OFFSET);
    NAMED(CL_INVALID_EVENT_WAIT_LIST);
    NAMED(CL_INVALID_EVENT);
    NAMED(CL_INVALID_OPERATION);
    NAMED(CL_INVALID_GL_OBJECT);
    NAMED(CL_INVALID_BUFFER_SIZE);
    NAMED(CL_INVALID_MIP_LEVEL);
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE);
    NAMED(CL_INVALID_PROPERTY);
    NAMED(CL_INVALID_IMAGE_DESCRIPTOR);
    NAMED(CL_INVALID_COMPILER_OPTIONS);
    NAMED(CL_INVALID_LINKER_OPTIONS);
    NAMED(CL_INVALID_DEVICE_PARTITION_COUNT);
    NAMED(CL_INVALID_PIPE_SIZE);
    NAMED(CL_INVALID_DEVICE_QUEUE);
    NAMED(CL_INVALID_SPEC_ID);
    NAMED(CL_MAX_SIZE_RESTRICTION_EXCEEDED);
    NAMED(CL_PLATFORM_NOT_FOUND_KHR);
  default:
    return NULL;
  }
}

bool cldbg_fail(cldbg_error* error, cl_int code, const char* format, ...) {
  if (error) {
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
  }
  return false;
}

bool cldbg_succeeded(cl_int code, const char* call, cldbg_error* error) {
  if (code == CL_SUCCESS)
    return true;
  const char* name = cldbg_error_name(code);
  return cldbg_fail(error, code, "%s: %s (%d)", call, name ? name : "unknown error", code);
}

void* cldbg_allocate(size_t count, size_t size, cldbg_error* error) {
  void* memory = count < SIZE_MAX ? calloc(count + 1, size) : NULL;
  if (!memory)
    cldbg_fail(error, CL_OUT_OF_HOST_MEMORY, "out of memory");
  return memory;
}

char* cldbg_format(cldbg_error* error, const char* format, ...) {
  char* text = NULL;
  va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length >= 0)
    return text;
  cldbg_fail(error, CL_OUT_OF_HOST_MEMORY, "out of memory");
  return NULL;
}
