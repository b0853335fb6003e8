// cldbg-stub: serves a recording to the gdb of "cldbg replay".

#include "lib/debug/replay/stub.hpp"

int main() {
  cldbg::replay::serve_gdb();
}
