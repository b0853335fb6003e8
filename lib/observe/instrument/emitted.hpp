#pragma once

#include <string>

namespace cldbg::instrument {

// What an emitter makes of a program.
struct Emitted {
  std::string text;  // The whole program, with the emitter's code in it.
  std::string index; // What the numbers in that code stand for.
};

} // namespace cldbg::instrument
