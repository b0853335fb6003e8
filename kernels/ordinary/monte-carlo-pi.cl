// Throws random points at a quarter circle, with a generator for each work-item.

typedef struct {
  ulong state;
  uint draws;
} Generator;

inline uint next_bits(Generator *generator)
{
  generator->state = generator->state * 6364136223846793005UL + 1442695040888963407UL;
  generator->draws++;
  return generator->state >> 40;
}

float next_unit(Generator *generator)
{
  return next_bits(generator) * 0x1p-24f;
}

// cldbg: launch --global 8 --local 4 --arg seed=2024 --arg throws=6 --arg hits=zeros:8
__kernel void monte_carlo_pi(ulong seed, int throws, __global int *hits)
{
  Generator generator = {seed + get_global_id(0) * 0x9e3779b97f4a7c15UL, 0};
  int inside = 0;

  for (int n = 0; n < throws; n++) {
    float x = next_unit(&generator);
    float y = next_unit(&generator);
    bool is_hit = x * x + y * y <= 1.0f;
    inside += is_hit;
  }
  hits[get_global_id(0)] = inside;
}
