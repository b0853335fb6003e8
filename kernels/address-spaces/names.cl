/* __constant and __local variables, reached by their names. */

__constant int primes[4] = {2, 3, 5, 7};
__constant float2 corner = (float2)(0.5f, 1.5f);

// cldbg: launch --arg data=zeros:16 --expect data=fill:16:9
__kernel void testkernel(__global int* data) {
  __local int shared[2];
  volatile int one = 1;
  shared[0] = primes[one];
  shared[one] = primes[one + 1];
  __constant float2* volatile corner_address = &corner;
  data[get_global_id(0)] = shared[one - 1] + shared[one] + (*corner_address).y; // cldbg: break
  // cldbg: print primes => {2, 3, 5, 7}
  // cldbg: print corner.y => 1.5
  // cldbg: print *corner_address => {0.5, 1.5}
  // cldbg: print shared => {3, 5}
}
