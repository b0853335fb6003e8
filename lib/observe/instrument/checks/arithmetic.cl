/* Integer arithmetic that warns of an undefined result. A compiler may drop the checks after such a
   result, and a CPU may trap, so sums and products wrap around and a bad divisor becomes 1.
   T is the type, U its unsigned kin, and ANY tests the result of a comparison of two Ts. */

#define __cldbg_define_overflows(T, U, bits, ANY) \
  __cldbg_inlined T __cldbg_add_##T(__cldbg_me_t __cldbg_me, T a, T b, uint site) { \
    const T sum = as_##T(as_##U(a) + as_##U(b)); \
    __cldbg_find_if(ANY(((a ^ sum) & (b ^ sum)) < (T)0), site); \
    return sum; \
  } \
  __cldbg_inlined T __cldbg_subtract_##T(__cldbg_me_t __cldbg_me, T a, T b, uint site) { \
    const T difference = as_##T(as_##U(a) - as_##U(b)); \
    __cldbg_find_if(ANY(((a ^ b) & (a ^ difference)) < (T)0), site); \
    return difference; \
  } \
  __cldbg_inlined T __cldbg_multiply_##T(__cldbg_me_t __cldbg_me, T a, T b, uint site) { \
    const T product = as_##T(as_##U(a) * as_##U(b)); \
    __cldbg_find_if(ANY(mul_hi(a, b) != product >> (bits - 1)), site); \
    return product; \
  }

/* LEAST is the number that cannot be divided by -1; an unsigned type has no OVERFLOW_SITE. */
#define __cldbg_define_divisor(T, least, ANY) \
  __cldbg_inlined T __cldbg_divisor_##T(__cldbg_me_t __cldbg_me, T a, T b, uint site, \
                                        uint overflow_site) { \
    __cldbg_find_if(ANY(b == (T)0), site); \
    if (overflow_site) { \
      __cldbg_find_if(ANY(a == (T)(least) && b == (T)(-1)), overflow_site); \
      b = a == (T)(least) && b == (T)(-1) ? (T)1 : b; \
    } \
    return b == (T)0 ? (T)1 : b; \
  }

/* Whether an integer type holds the floating X, once that is rounded towards zero. */
#define __cldbg_define_holds(T, ALL) \
  __cldbg_inlined int __cldbg_holds_##T(T x, float end, int is_signed) { \
    return ALL(x + (is_signed ? end : 0.0f) > -1.0f && x < end); \
  }
