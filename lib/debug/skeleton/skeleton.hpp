// A skeleton is an ELF file that gives gdb true debug information for a program's index. It has the
// program's types, functions and variables, and the same small piece of code for each line. A live
// session's shadow thread runs that code, and a replay's stub only tells gdb where it would stand.
//
// A recording may come from anywhere. Only its numbers and its checked names enter the file, and no
// compiler reads them.
#pragma once

#include "lib/debug/skeleton/dwarf.hpp"
#include "lib/debug/skeleton/lines.hpp"

namespace cldbg::skeleton {

// The offsets in a piece of code. gdb ends a step at the start of a line, and passes over its
// middle.
//
//                  nop                 a breakpoint goes here
//   within_line:   call ask            it gives a Move
//                  jmp *destination
//   at_call:       call *operand
//   after_call:    jmp within_line
//   at_touch:      lock orb $0, (operand)
//                  jmp within_line
//   at_look:       cmpb $0, (operand)
//                  jmp within_line
//   at_return:     leave; ret
constexpr Address within_line = 1, at_call = 9, after_call = 12, at_touch = 14, at_look = 21;
constexpr Address at_return = 27, piece_size = 29;

// What a running skeleton does next. The last four are the registers that may hold a result.
struct Move {
  Address destination = 0, operand = 0;
  std::uint64_t rax = 0, rdx = 0, xmm0[2] = {}, xmm1[2] = {};
};
using Guide = const Move* (*)();

struct Plan {
  struct Result {
    std::uint64_t size = 0; // Zero for none.
    bool is_hidden = false; // Then gdb does not look for it.
  };

  std::vector<std::string> file_names; // For each of the index's files.
  std::string definitions;             // See macros.hpp.
  std::vector<Result> results;         // For each function.
  // For each region: where it lies, or in a skeleton that runs, where its address lies. While that
  // address is 0, gdb says that the variable is optimised out.
  std::vector<Address> regions;
  Address guide = 0; // In a skeleton that runs, where its Guide lies. That one is a library.
  Id kernel = none;  // In any other, the function at which a backtrace ends.
};

struct Skeleton {
  struct Function {
    Address entry = 0;
    Address head = 0; // The piece that it enters, on the line of its name.
  };
  struct Pieces {
    Address first = 0;
    Address second = 0; // Zero if the line has none.
  };

  LineTable table;
  std::vector<Pieces> pieces; // For each line.
  std::vector<Function> functions;
  // It calls the kernels, and follows all functions. It returns at the end of its piece.
  Function launcher;
  std::string code; // At code_address.
  std::string file; // Its bytes.
};

// Throws Error.
Skeleton make_skeleton(const recording::Index& index, const Plan& plan);

// The piece in which one call of a function stands.
class Position {
public:
  explicit Position(Address piece) : piece_(piece) {}

  Address piece() const { return piece_; }
  // Returns the offset in the piece at which gdb is to find the call.
  Address go_to(const Skeleton& skeleton, Id site);

private:
  Address piece_;
  Id line_ = none;
};

} // namespace cldbg::skeleton
