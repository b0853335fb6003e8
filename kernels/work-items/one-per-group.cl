// Groups of one work-item, from an offset, and a branch that only odd work-items take.
// cldbg: launch --global 4 --local 1 --offset 10 --arg out=zeros:4 --expect out=100,-121,144,-169

int square(int n) {
  int result = n * n;
  return result;
}

__kernel void signed_squares(__global int* out) {
  const int id = get_global_id(0);
  int value = square(id);
  if (id % 2 == 1)
    value = -value; // cldbg: break work-item 13
  // cldbg: print $global_id(0) => 13
  // cldbg: print $local_id(0) => 0
  // cldbg: print $group_id(0) => 3
  // cldbg: print value => 169
  // cldbg: next => store
  // cldbg: print value => -169
  // cldbg: print out[1] => -121
  out[id - 10] = value; // cldbg: label store
}
