/* PoCL 5 and later move variables to registers even in an unoptimised build, and lose their debug
   information on the way. Test kernels do their work in helpers and KEEP what they look at; in a
   kernel function itself, PoCL 7 keeps only what is declared volatile. */

/* The volatile read holds a scalar in memory, and the escaped address holds a struct together. */
#define KEEP(variable)                                                                             \
  do {                                                                                             \
    void* volatile kept_address = (void*)&(variable);                                              \
    (void)*(volatile char*)&(variable);                                                            \
  } while (0)

/* A function that keeps its own frame, its parameters and the platform's calling convention. */
#define HELPER __attribute__((noinline, used))
