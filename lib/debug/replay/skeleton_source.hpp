// The source of a skeleton: a program that never runs, and gives gdb the debug information of the
// recorded one. It has that program's types, functions and variables, and a few bytes for each
// line.
//
//   int twice(int x) {       becomes     int twice(int x) {
//     int sum = x + x;                     #line 2 "k.cl"
//     return sum;                          asm(piece 0);
//   }                                      { int sum;
//                                            #line 3 "k.cl"
//                                            asm(piece 2); } }
#pragma once

#include "lib/debug/replay/lines.hpp"
#include "lib/debug/replay/type_code.hpp"

namespace cldbg::replay {

// This section has two 64-bit numbers for each piece of code: twice its line's id, plus one for a
// second piece; and its address.
constexpr std::string_view pieces_section = ".cldbg_pieces";
constexpr std::uint32_t piece_size = 4;
// It stands for whatever has called the kernel.
constexpr std::string_view launcher_name = "cldbg_launch";

// In the source, a function's or a variable's name ends in name_suffix, a letter and its id.
// FILE_NAMES has a printable name for each of the program's files.
std::string skeleton_source(const recording::Recording& recording, const LineTable& table,
                            const std::vector<std::string>& file_names);

} // namespace cldbg::replay
