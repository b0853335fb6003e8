// audit.exp plants a fault for each of these variables: faults.py does it by their types, and the
// others are planted in the DWARF. They are in a helper, where PoCL 3.1 describes them rightly.
typedef int shown_off_by_one;
typedef int shown_late;
typedef int shown_of_neighbour;
typedef int shown_for_group;
typedef int shown_as_lost;
typedef int2 shown_swapped;

int misnamed(int value)
{
  return value + 1;
}

int misplaced(int value)
{
  return value + 2;
}

int work(__global int *data, int id)
{
  shown_off_by_one inexact = 1000 * id + 500;
  shown_of_neighbour own = 10 * id + 70;
  shown_for_group single = id;
  shown_as_lost hidden = 5;
  shown_swapped pair = (int2)(1, 2);
  __global int *place = data + id;
  int moved = 31;
  int decoy = 32;
  int vanishing = 33;
  int optind = 34;
  int retyped = 35;
  float real = 0.5f;
  shown_late counter = 100;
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
