// cldbg-stub: serves a recording to the gdb of "cldbg replay".

#include "lib/replay/stub.hpp"

int main() {
  cldbg::replay::serve_gdb();
}
