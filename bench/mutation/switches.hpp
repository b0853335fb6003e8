// The switches that mutate.py puts into GDB's source, so that all mutants share one program.
// $CLDBG_MUTANTS has the numbers of those that are on. The file $CLDBG_INFECTIONS has a counter for
// each mutant: how often it did, or if it is off would have done, something else than the original.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <fcntl.h>
#include <sys/mman.h>

namespace mutant {

struct State {
  bool is_on[MUTANT_COUNT] = {};
  std::uint64_t* infections;

  State() {
    for (char* rest = std::getenv("CLDBG_MUTANTS"); *rest != '\0';)
      is_on[std::strtol(rest, &rest, 10)] = true;
    const int file = open(std::getenv("CLDBG_INFECTIONS"), O_RDWR | O_CLOEXEC);
    infections = static_cast<std::uint64_t*>(
        mmap(nullptr, MUTANT_COUNT * sizeof *infections, PROT_WRITE, MAP_SHARED, file, 0));
  }
};

inline bool is_on(int number) {
  static State state;
  ++state.infections[number];
  return state.is_on[number];
}

template <class T>
T value(int number, T original, T mutated) {
  return original != mutated && is_on(number) ? mutated : original;
}

// Mutant NUMBER makes a condition true, and the next one makes it false.
inline bool condition(int number, bool original) {
  return value(original ? number + 1 : number, original, !original);
}

template <class Original, class Mutated, class Left, class Right>
auto operation(int number, Left left, Right right) {
  const auto original = Original()(left, right);
  return value<decltype(Original()(left, right))>(number, original, Mutated()(left, right));
}

} // namespace mutant
