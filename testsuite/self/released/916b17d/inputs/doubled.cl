kernel void testkernel(global int *out) {
  volatile int three = 3;
  *out = 2 * three; // cldbg: break
  // cldbg: print three => 3
}
