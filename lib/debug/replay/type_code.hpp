// How a skeleton writes the index's names and types. A recording may come from anywhere, so no text
// of its own reaches the compiler: only numbers, and names that have been made identifiers.
#pragma once

#include "lib/observe/recording/index.hpp"

namespace cldbg::replay {

// Ends each name in a skeleton's source, so that no name is a keyword or clashes with another. It
// is erased from the compiled file, with what follows it. gdb takes an empty name for none.
constexpr std::string_view name_suffix = "__cldbg_";

// NAME with "_" for each character that an identifier cannot have, then the suffix, MARK and ID.
std::string skeleton_name(std::string_view name, char mark, recording::Id id);

// A type that has only its size.
std::string bytes_code(std::uint64_t size);

struct TypeCode {
  std::string specifier;
  std::string declaration; // What the specifier needs to stand before it, if anything. One line.
};

// For each of the index's declared types.
std::vector<TypeCode> type_codes(const recording::Index& index);

} // namespace cldbg::replay
