// What "cldbg doctor" runs and stops in. No library has names like these, so a variable that the
// compiler dropped cannot be mistaken for a global of libc, and the values come from an argument.

// cldbg: launch --kernel doctor_single --global 2 --local 1 --arg doctor_seed=7100 \
//   --arg doctor_results=zeros:2 --expect doctor_results=fill:2:42625
// cldbg: launch --kernel doctor_group --global 4 --local 4 --arg doctor_seed=7100 \
//   --arg doctor_results=zeros:4 --expect doctor_results=range:4:14200:2
// cldbg: launch --kernel doctor_calls --global 1 --local 1 --arg doctor_seed=7100 \
//   --arg doctor_results=zeros:1

int doctor_helper(int left, int right)
{
  return left * 2 + right;
}

#ifndef __SPIR__ // Oclgrind cannot run a program with this attribute.
__attribute__((used))
#endif
int doctor_used_helper(int left, int right)
{
  return left * 2 + right;
}

__kernel void doctor_single(__global int *doctor_results, int doctor_seed)
{
  int doctor_scalar = doctor_seed + 1;
  volatile int doctor_volatile = doctor_seed + 2;
  int2 doctor_vector = (int2)(3, 4) + doctor_seed;
  struct { int first, second; } doctor_pair = {doctor_seed + 5, doctor_seed + 6};
  int sum = doctor_helper(1, doctor_scalar + doctor_volatile); // single stop
  sum += doctor_used_helper(1, doctor_vector.x + doctor_vector.y);
  doctor_results[get_global_id(0)] = sum + doctor_pair.first + doctor_pair.second;
}

__kernel void doctor_group(__global int *doctor_results, int doctor_seed)
{
  int doctor_own = doctor_seed + (int)get_local_id(0);
  volatile int doctor_own_volatile = doctor_seed + (int)get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  doctor_results[get_global_id(0)] = doctor_own + doctor_own_volatile; // group stop
}

// Calls have a kernel of their own, which runs last, as one may wreck the program.
__kernel void doctor_calls(__global int *doctor_results, int doctor_seed)
{
  // With a constant argument, PoCL gives a helper a calling convention of its own.
  *doctor_results = doctor_helper(1, doctor_seed) + doctor_used_helper(1, doctor_seed); // calls stop
}
