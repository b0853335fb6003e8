#pragma once

#include <cstdint>
#include <iterator>
#include <random>

namespace cldbg {

// Random choices that a seed fixes on every machine. Make them one to a statement, or inside
// braces: C++ leaves the order of a call's arguments to the compiler.
class SeededChoices {
public:
  explicit SeededChoices(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  template <typename Choices>
  auto pick(const Choices& choices) {
    return *(std::begin(choices) + below(std::size(choices)));
  }

private:
  std::mt19937_64 random_; // Its output is fixed by the standard; that of distributions is not.
};

} // namespace cldbg
