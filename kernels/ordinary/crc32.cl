// The CRC-32 of each packet, half a byte at a time, from a table that the group makes first.

uint table_entry(uint nibble)
{
  for (int bit = 0; bit < 4; bit++)
    nibble = nibble & 1 ? 0xedb88320u ^ (nibble >> 1) : nibble >> 1;
  return nibble;
}

// cldbg: launch --global 8 --local 8 --arg packets=random:32:2 --arg size=4 --arg sums=zeros:8
__kernel void crc32(__global const uchar *packets, int size, __global uint *sums)
{
  __local uint table[16];
  int gid = get_global_id(0);

  for (uint i = get_local_id(0); i < 16; i += get_local_size(0))
    table[i] = table_entry(i);
  barrier(CLK_LOCAL_MEM_FENCE);

  uint crc = ~0u;
  for (int at = 0; at < size; at++) {
    crc ^= packets[gid * size + at];
    crc = table[crc & 15] ^ (crc >> 4);
    crc = table[crc & 15] ^ (crc >> 4);
  }
  sums[gid] = ~crc;
}
