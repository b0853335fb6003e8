// The 64-bit FNV-1a hash of each record of a table.

// cldbg: launch --global 8 --local 4 --arg records=random:48:9 --arg record_bytes=6 \
//   --arg hashes=zeros:8
__kernel void fnv_hash(__global const uchar *records, uint record_bytes, __global ulong *hashes)
{
  const ulong prime = 0x100000001b3UL;
  __global const uchar *byte = records + get_global_id(0) * record_bytes;
  __global const uchar *end = byte + record_bytes;
  ulong hash = 0xcbf29ce484222325UL;

  while (byte != end) {
    hash ^= *byte++;
    hash *= prime;
  }
  hashes[get_global_id(0)] = hash;
}
