// One time step of bodies under gravity. A body's fourth component is its mass.

float3 attraction(float4 body, float4 other, float softening)
{
  float3 offset = other.xyz - body.xyz;
  float inverse = rsqrt(dot(offset, offset) + softening);
  return offset * (other.w * inverse * inverse * inverse);
}

// cldbg: launch --global 8 --local 4 --arg bodies=random:8:1:1:9 --arg velocities=zeros:8 \
//   --arg moved=zeros:8 --arg tile=local:4 --arg dt=0.01
__kernel void nbody(__global const float4 *bodies, __global float4 *velocities,
                    __global float4 *moved, __local float4 *tile, float dt)
{
  const size_t gid = get_global_id(0);
  const size_t width = get_local_size(0);
  float4 body = bodies[gid];
  float3 acceleration = 0.0f;

  for (size_t block = 0; block < get_num_groups(0); block++) {
    tile[get_local_id(0)] = bodies[block * width + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t j = 0; j < width; j++)
      acceleration += attraction(body, tile[j], 0.01f);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  float4 velocity = velocities[gid];
  velocity.xyz += acceleration * dt;
  body.xyz += velocity.xyz * dt;
  velocities[gid] = velocity;
  moved[gid] = body;
}
