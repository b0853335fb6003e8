/* A loader layer that gives PoCL the habits of NVIDIA's driver: it promises groups of 4, and
   runs larger ones unless the kernel has more parameters than MOST_PARAMETERS. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <CL/cl_layer.h>
#include <stdlib.h>

enum { promised_group_size = 4 };

static cl_icd_dispatch below, table;

static cl_int describe(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what,
                       size_t size, void* value, size_t* needed) {
  const cl_int code = below.clGetKernelWorkGroupInfo(kernel, device, what, size, value, needed);
  if (what == CL_KERNEL_WORK_GROUP_SIZE && value)
    *(size_t*)value = promised_group_size;
  return code;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                     const cl_event* after, cl_event* event) {
  const char* most = getenv("MOST_PARAMETERS");
  cl_uint parameters = 0;
  below.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof parameters, &parameters, NULL);
  if (most && local && local[0] > promised_group_size && parameters > strtoul(most, NULL, 10))
    return CL_OUT_OF_RESOURCES;
  return below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count,
                                      after, event);
}

cl_int clGetLayerInfo(cl_layer_info what, size_t size, void* value, size_t* needed) {
  if (what != CL_LAYER_API_VERSION || (value && size < sizeof(cl_layer_api_version)))
    return CL_INVALID_VALUE;
  if (value)
    *(cl_layer_api_version*)value = CL_LAYER_API_VERSION_100;
  if (needed)
    *needed = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* next, cl_uint* own_count,
                   const cl_icd_dispatch** own_table) {
  table = below = *next;
  table.clGetKernelWorkGroupInfo = describe;
  table.clEnqueueNDRangeKernel = launch;
  *own_count = count;
  *own_table = &table;
  return CL_SUCCESS;
}
