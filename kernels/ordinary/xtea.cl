// Enciphers blocks of 64 bits with a few rounds of XTEA.

#define DELTA 0x9e3779b9u
#define STIR(v) ((((v) << 4) ^ ((v) >> 5)) + (v))

// cldbg: launch --global 8 --local 4 --arg blocks=random:8:4 --arg key=11,22,33,44 --arg rounds=6
__kernel void xtea(__global uint2 *blocks, uint4 key, uint rounds)
{
  uint words[4] = {key.s0, key.s1, key.s2, key.s3};
  uint2 block = blocks[get_global_id(0)];
  uint sum = 0;

  do {
    block.x += STIR(block.y) ^ (sum + words[sum & 3]);
    sum += DELTA;
    block.y += STIR(block.x) ^ (sum + words[(sum >> 11) & 3]);
  } while (--rounds > 0);
  blocks[get_global_id(0)] = block;
}
