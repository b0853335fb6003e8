// audit.exp plants a fault for each of these variables: faults.py does it by their types, and the
// others are planted in the DWARF. Every PoCL describes them rightly, as they are volatile and in
// a function that is not inlined.
typedef int shown_off_by_one;
typedef int shown_late;
typedef int shown_of_neighbour;
typedef int shown_for_group;
typedef int shown_as_lost;
typedef int2 shown_swapped;

__attribute__((noinline)) int misnamed(int value)
{
  return value + 1;
}

__attribute__((noinline)) int misplaced(int value)
{
  return value + 2;
}

__attribute__((noinline)) int work(__global int *volatile data, int id)
{
  volatile shown_off_by_one inexact = 1000 * id + 500;
  volatile shown_of_neighbour own = 10 * id + 70;
  volatile shown_for_group single = id;
  volatile shown_as_lost hidden = 5;
  volatile shown_swapped pair = (int2)(1, 2);
  __global int *volatile place = data + id;
  volatile int moved = 31;
  volatile int decoy = 32;
  volatile int vanishing = 33;
  volatile int optind = 34;
  volatile int retyped = 35;
  volatile float real = 0.5f;
  volatile shown_late counter = 100;
  counter = 200;
  *place = misnamed(inexact) + misplaced(own); // compared
  if (id < 0)
    counter = 0; // never runs
  *place += single + hidden + pair.x + moved + decoy + vanishing + optind + retyped; // no stop
  return counter + (int)real;
}

// cldbg: launch --global 8 --local 4 --arg data=range:8
__kernel void planted(__global int *data)
{
  __local int shared[4];
  int id = get_local_id(0);
  shared[id] = work(data, id);
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = shared[3 - id] + id; // after the barrier
}
