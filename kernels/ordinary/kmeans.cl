// Gives each point to the nearest centre.

#define FEATURES 3

// cldbg: launch --global 8 --local 4 --arg points=random:24:1 --arg centres=random:9:2 \
//   --arg clusters=3 --arg labels=zeros:8
__kernel void kmeans(__global const float *points, __constant float *centres, char clusters,
                     __global char *labels)
{
  unsigned id = get_global_id(0);
  float point[FEATURES];
  for (int f = 0; f < FEATURES; f++)
    point[f] = points[id * FEATURES + f];

  char label = -1;
  float least = FLT_MAX;
  for (char cluster = 0; cluster < clusters; cluster++) {
    __constant float *centre = &centres[cluster * FEATURES];
    float squared = 0.0f;
    for (int f = 0; f < FEATURES; f++) {
      float difference = point[f] - centre[f];
      squared += difference * difference;
    }
    if (squared < least) {
      least = squared;
      label = cluster;
    }
  }
  labels[id] = label;
}
