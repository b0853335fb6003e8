/* Put before each program that "cldbg run --check" gives to Oclgrind. */

/* Oclgrind names no work-item when some skip a barrier and end. With one more barrier at the
   kernel's end, it names the first one that arrives at another barrier than the group's first. */
void __cldbg_end_of_kernel(void) {
  barrier(0);
}

/* The rest serves its check of uninitialised values. That takes what an image gives for as
   uninitialised as the memory after its own note on the image, so lib/observe/check/bitcode.hpp makes it
   trust the store here. */
#define __cldbg_overloaded __attribute__((overloadable, internal_linkage, unused))
#define __cldbg_define_known(T) \
  __cldbg_overloaded T __cldbg_known(T value) { \
    T known; \
    for (int at = 0; at < sizeof(T) / sizeof(int); ++at) \
      ((volatile __private int*)&known)[at] = ((__private int*)&value)[at]; \
    return known; \
  }
__cldbg_define_known(int)
__cldbg_define_known(int2)
__cldbg_define_known(int4)
__cldbg_define_known(uint4)
__cldbg_define_known(ulong)
__cldbg_define_known(float)
__cldbg_define_known(float4)

/* It gives up on these if the pointer is not to global memory. */
#define __cldbg_with_second_result(x, pointer, second, first) \
  ({ \
    const __auto_type __cldbg_x = (__typeof__(+*(pointer)))(x); \
    *(pointer) = second(__cldbg_x); \
    first; \
  })
#define __cldbg_one ((__typeof__(+__cldbg_x))1)
#define __cldbg_sincos(x, pointer) __cldbg_with_second_result(x, pointer, cos, sin(__cldbg_x))
#define __cldbg_fract(x, pointer) \
  __cldbg_with_second_result( \
      x, pointer, floor, \
      isfinite(__cldbg_x) ? fmin(__cldbg_x - floor(__cldbg_x), nextafter(__cldbg_one, -__cldbg_one)) \
                          : __cldbg_one / __cldbg_x)
#define __cldbg_modf(x, pointer) \
  __cldbg_with_second_result( \
      x, pointer, trunc, \
      isfinite(__cldbg_x) ? copysign(__cldbg_x - trunc(__cldbg_x), __cldbg_x) \
                          : __cldbg_one / __cldbg_x)
