// cldbg: launch --kernel newer --global 16 --local 16 --arg in=range:16 --arg out=zeros:16 --arg count=zeros:1 \
//   --arg halves=zeros:16 --build-options=-cl-std=CL2.0
// cldbg: launch --kernel weak --global 2 --local 1 --arg count=zeros:2 --build-options=-cl-std=CL2.0
// cldbg: launch --kernel fenced --global 2 --local 2 --arg row=image:2x1:r:float --build-options=-cl-std=CL2.0
// cldbg: launch --kernel broadcasts --global 2 --local 2 --build-options=-cl-std=CL2.0
// cldbg: launch --kernel narrow --global 64 --local 32 --arg count=zeros:2 --build-options=-cl-std=CL2.0
// cldbg: launch --kernel shuffles --global 1 --local 1 --arg out=zeros:2 --build-options=-cl-std=CL2.0
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

int at(const int *anywhere, int index) {
  return anywhere[index]; //! invalid-access 0 own null
}

__kernel void newer(__global const int *in, __global int *out, __global atomic_int *count,
                    __global half *halves) {
  __local int tile[16];
  int id = get_global_id(0), own = id, first;
  int sum = work_group_reduce_min(in[id + 1]); //! invalid-access 15 in 16
  if (id == 0)
    first = 1;
  sum += work_group_broadcast(first, 0) + at(in, id) + at(&own, 1);
  atomic_fetch_add(count, 1);
  atomic_fetch_add_explicit(count + 1, 1, memory_order_relaxed); //! invalid-access 0 count 1
  halves[id + 1] = (half)id * (half)2; //! invalid-access 15 halves 16

  tile[id] = id;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  sum += at(tile, id ^ 1) + sub_group_reduce_add(id);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 1)
    tile[1] = 0;
  if (id == 0)
    sum += tile[1]; //! race 0 tile 1
  out[id] = sum;
}

__kernel void weak(__global atomic_int *count) {
  memory_scope wide = memory_scope_device;
  atomic_fetch_add_explicit(count, 1, memory_order_relaxed, wide);
  atomic_fetch_add_explicit(count + 1, 1, memory_order_relaxed, memory_scope_work_group); //! race 1 count 1
}

__kernel void fenced(read_write image2d_t row) {
  int id = get_global_id(0);
  write_imagef(row, (int2)(id, 0), 1);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE);
  if (id == 1)
    read_imagef(row, (int2)(0, 0)); //! race 1 row null
}

__kernel void broadcasts(void) {
  work_group_broadcast(1, 2); //! invalid-access 0 null null
  work_group_broadcast(1, get_local_id(0)); //! divergence 0 null null
}

__kernel void narrow(__global atomic_int *count) {
  int id = get_global_id(0);
  if (id == 1)
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed, memory_scope_work_group);
  if (id == 0 || id == 2 || id == 63)
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed, memory_scope_device); //! race 63 count 0
  if (id == 0 || id == 31)
    atomic_fetch_add_explicit(count + 1, 1, memory_order_relaxed, memory_scope_sub_group); //! race 31 count 1
}

__kernel void shuffles(__global int *out) {
  int beyond = intel_sub_group_shuffle(7, get_sub_group_size());
  out[0] = intel_sub_group_shuffle(7, 0);
  out[1] = beyond; //! uninitialised 0 null null
}
