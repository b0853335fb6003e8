// One time step of particles that fall and bounce. A struct's value is its numbers, in order.

typedef struct {
  float3 position;
  float3 velocity;
  int bounces;
} Particle;

typedef struct {
  float3 gravity;
  float seconds;
} World;

// cldbg: launch --global 2 --arg 'world={{0, -8, 0}, 0.5}' \
//   --arg 'particles={{0, 10, 0}, {1, 0, 2}, 0}, {{5, 1, 5}, {0, -2, 0}, 3}' \
//   --expect 'particles={{0.5, 8, 1}, {1, -4, 2}, 0}, {{5, 2, 5}, {0, 6, 0}, 4}'
__kernel void step_particles(__global Particle *particles, World world)
{
  Particle particle = particles[get_global_id(0)];
  particle.velocity += world.gravity * world.seconds;
  particle.position += particle.velocity * world.seconds;
  if (particle.position.y < 0.0f) {
    particle.position.y = -particle.position.y;
    particle.velocity.y = -particle.velocity.y;
    ++particle.bounces;
  }
  particles[get_global_id(0)] = particle;
}
