/* Prints the table of runtimes as "RUNTIME KEY VALUE" lines. The build saves them as
   cldbg-runtimes.txt, from which Tcl and Python read it. */
#include "cldbg_host.h"
#include "traits.h"

#include <stdio.h>

static void print_fact(const cldbg_traits* traits, const char* key, const char* value) {
  printf("%s %s %s\n", traits->profile->name, key, value ? value : "");
}

int main(void) {
  size_t count = 0;
  const cldbg_traits* all = cldbg_all_traits(&count);
  for (const cldbg_traits* traits = all; traits < all + count; ++traits) {
    print_fact(traits, "serial_environment", traits->profile->serial_environment);
    print_fact(traits, "kernel_objects", traits->profile->kernel_objects);
    print_fact(traits, "cache_variable", traits->cache_variable);
    print_fact(traits, "wrapper_prefix", traits->wrapper_prefix);
    print_fact(traits, "kernel_body_prefix", cldbg_kernel_body_prefix);
    print_fact(traits, "caveat", traits->caveat);
    print_fact(traits, "optimising_caveat", traits->optimising_caveat);
    printf("%s optimises_from %d\n", traits->profile->name, traits->optimises_from);
  }
  return fclose(stdout) != 0;
}
