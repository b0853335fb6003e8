/* For cldbg.frames/: real and inlined calls within one another. Each function has its own depth. */
#include "../include/keep.h"

#define INLINED __attribute__((always_inline)) static

INLINED int innermost(volatile int depth, volatile int2 pair) {
  volatile int mark = 500; /* first of innermost */
  return mark + pair.y;    /* last of innermost */
}

HELPER int real(volatile int depth) {
  volatile int mark = 400;                                /* first of real */
  volatile int sum = innermost(depth + 1, (int2)(6, 7)); /* call of innermost */
  return sum + mark;                                      /* last of real */
}

INLINED int inner(volatile int depth) {
  volatile int mark = 300; /* first of inner */
  {
    volatile int sum = real(depth + 1); /* call of real */
    return sum + mark;                  /* last of inner */
  }
}

INLINED int outer(volatile int depth) {
  volatile int mark = 200;             /* first of outer */
  volatile int sum = inner(depth + 1); /* call of inner */
  return sum + mark;                   /* last of outer */
}

/* With no arguments to compute, these two begin at the first instruction of their caller's line. */
INLINED void leaf(void) {
  volatile int mark = 20; /* first of leaf */
  mark += 1;              /* last of leaf */
}

INLINED void branch(void) {
  leaf();                 /* call of leaf */
  volatile int mark = 10; /* last of branch */
}

HELPER int start(volatile int depth) {
  volatile int mark = 100;             /* first of start */
  branch();                            /* first call of branch */
  branch();                            /* second call of branch */
  volatile int sum = outer(depth + 1); /* call of outer */
  return sum + mark == 1507;           /* last of start */
}

__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = start(1);
}
