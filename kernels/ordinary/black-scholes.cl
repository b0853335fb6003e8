// The prices of European options.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef double real;

static real normal_cdf(real x)
{
  return 0.5 * erfc(-x * M_SQRT1_2);
}

// cldbg: launch --global 8 --local 4 --arg spots=random:8:1:80:120 \
//   --arg strikes=random:8:2:90:110 --arg years=0.5 --arg rate=0.03 --arg volatility=0.25 \
//   --arg prices=zeros:8
__kernel void black_scholes(__global const real *spots, __global const real *strikes, real years,
                            real rate, real volatility, __global double2 *prices)
{
  size_t option = get_global_id(0);
  real spot = spots[option];
  real strike = strikes[option];
  real spread = volatility * sqrt(years);
  real d1 = (log(spot / strike) + (rate + 0.5 * volatility * volatility) * years) / spread;
  real d2 = d1 - spread;
  real discounted = strike * exp(-rate * years);
  real call = spot * normal_cdf(d1) - discounted * normal_cdf(d2);
  real put = call - spot + discounted;
  prices[option] = (double2)(call, put);
}
