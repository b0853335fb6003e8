// Follows damped pendulums for a few steps of the classical Runge-Kutta method.

// The state is an angle and its rate.
float2 slope(float2 state, float damping)
{
  float2 change;
  change.x = state.y;
  change.y = -damping * state.y - 9.81f * sin(state.x);
  return change;
}

// cldbg: launch --global 8 --local 4 --arg states=random:8:1:-1:1 --arg damping=0.2 \
//   --arg step=0.05 --arg steps=4
__kernel void runge_kutta(__global float2 *states, float damping, float step, int steps)
{
  float2 y = states[get_global_id(0)];

  while (steps-- > 0) {
    float2 k1 = slope(y, damping);
    float2 k2 = slope(y + 0.5f * step * k1, damping);
    float2 k3 = slope(y + 0.5f * step * k2, damping);
    float2 k4 = slope(y + step * k3, damping);
    y += step / 6.0f * (k1 + 2.0f * k2 + 2.0f * k3 + k4);
  }
  states[get_global_id(0)] = y;
}
