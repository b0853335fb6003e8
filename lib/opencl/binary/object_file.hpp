// What an ELF object says about its code, read with elfutils.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace cldbg {

// Where a debugger can read a variable.
enum class Location {
  everywhere, // In the whole of its scope.
  partly,     // At some instructions only.
  constant,   // The debug information holds its value.
  none,       // It is named, and nothing more: a debugger says "optimized out".
  dropped,    // The source has it, and the debug information does not.
};

inline std::string_view location_name(Location location) {
  constexpr std::string_view names[] = {"everywhere", "partly", "constant", "none", "dropped"};
  return names[static_cast<int>(location)];
}

struct DebugVariable {
  std::string function; // Empty at file scope, and for the __local arrays that PoCL moves there.
  std::string name;
  std::size_t line = 0;
  std::string type;
  Location location = Location::none;
  std::string source_type; // Known only beside the source.
};

// What an object file tells a debugger of the source.
struct DebugInfo {
  // By file, the lines at which a statement starts.
  std::map<std::filesystem::path, std::set<std::size_t>> lines;
  // Each once, however often its function was inlined. None that the compiler made up.
  std::vector<DebugVariable> variables;
};

struct ObjectFile {
  std::map<std::string, std::uint64_t> function_sizes;
  DebugInfo debug;
};

// Throws Error if elfutils cannot read it.
ObjectFile read_object_file(const std::filesystem::path& file);

} // namespace cldbg
