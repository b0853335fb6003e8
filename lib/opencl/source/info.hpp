// What a compiler's front end sees in a kernel file.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg {

enum class AddressSpace { private_memory, global, constant, local };

// A type with its typedefs resolved, laid out as OpenCL C prescribes for a 64-bit device.
struct SourceType {
  enum class Kind { scalar, vector, array, structure, union_type, pointer, image, sampler, other };

  Kind kind = Kind::other;
  // "uint" (an enum is its integer type), "float4", "image2d_t", "void"; a struct's own spelling.
  std::string name;
  std::size_t size = 0;
  std::size_t alignment = 0;
  std::size_t count = 0; // A vector's or an array's elements.
  // A struct's or union's members, or the one element type of a vector or array.
  std::vector<SourceType> parts;
  // Set where this type is a member. An anonymous struct or union has no name.
  std::string member_name;
  std::size_t member_offset = 0;
  AddressSpace target_space = AddressSpace::private_memory; // A pointer's. It is not in the JSON.
};

struct SourceVariable {
  std::string name;
  std::string spelling; // Its type as written: "const __global real *".
  std::size_t line = 0;
};

struct SourceParameter : SourceVariable {
  bool is_pointer = false;
  // These three describe what a pointer points to, or else the parameter itself.
  SourceType type;
  AddressSpace space = AddressSpace::private_memory;
  bool is_const = false;
  std::string access; // For an image: "read_only", "write_only" or "read_write".
};

struct SourceFunction {
  std::string name;
  std::string file; // Absolute. It may be an included file.
  std::size_t first_line = 0;
  std::size_t last_line = 0;
  bool is_kernel = false;
  std::vector<SourceParameter> parameters;
  std::vector<SourceVariable> locals;  // Of all its blocks, in the order of the text.
  std::vector<std::string> references; // The functions and file-scope variables that it names.
};

struct SourceInfo {
  std::vector<SourceFunction> functions; // Definitions only.
  std::vector<SourceVariable> globals;
  // Whether a variable at program scope, or a static one, can keep a value between launches.
  bool has_writable_globals = false;
  std::size_t variable_bytes = 0; // Of the private variables of all functions together.
  // The user's spelling of each name that the runtime's header renames, by the runtime's spelling.
  std::map<std::string, std::string> user_names;
  // "file:line:column: error: cause". A runtime may accept what libclang does not, so the rest is
  // filled in as far as it was understood.
  std::vector<std::string> errors;

  // Null if there is none.
  const SourceFunction* find_function(std::string_view name) const;
};

// The form in which cldbg-inspect hands its answer over.
std::string source_info_to_json(const SourceInfo& info);
SourceInfo source_info_from_json(std::string_view text);

// Dumps store this form, so a change to it needs a new version of their manifest.
std::string parameters_to_json(const std::vector<SourceParameter>& parameters);
std::vector<SourceParameter> parameters_from_json(std::string_view text);

} // namespace cldbg
