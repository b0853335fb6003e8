// Looks each key up in a sorted table, and gives -1 for one that is absent.

int find(__global const long *table, int size, long key)
{
  int low = 0;
  int high = size - 1;
  while (low <= high) {
    int middle = low + (high - low) / 2;
    long probe = table[middle];
    if (probe == key)
      return middle;
    if (probe < key)
      low = middle + 1;
    else
      high = middle - 1;
  }
  return -1;
}

// cldbg: launch --global 8 --local 4 --arg table=range:20:-30:7 --arg size=20 \
//   --arg keys=-30,5,6,96,103,47,0,-2 --arg places=zeros:8
__kernel void binary_search(__global const long *table, int size, __global const long *keys,
                            __global int *places)
{
  size_t query = get_global_id(0);
  int place = find(table, size, keys[query]);
  places[query] = place;
}
