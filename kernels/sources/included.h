/* For cldbg.breakpoints/includes.exp. */
#include "../include/keep.h"

HELPER int from_header(int value) {
  volatile int halved = value / 2; /* header's first line */
  return halved;                   /* header's last line */
}
