#pragma once

#include "lib/opencl/clc/scalar.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg::clc {

// A scalar or vector type of OpenCL C.
struct Type {
  Scalar scalar = Scalar::i32;
  int width = 1;

  bool operator==(const Type&) const = default;
  bool is_vector() const { return width > 1; }
  bool is_bool() const { return scalar == Scalar::boolean; }
  bool is_float() const { return is_floating(scalar); }
  bool is_signed_integer() const { return cldbg::is_signed_integer(scalar); }
  Type element() const { return {scalar, 1}; }
  int element_size() const { return static_cast<int>(size_of(scalar)); }
  int element_bits() const { return 8 * element_size(); }
  // A vector of three takes the room of four.
  int size() const { return element_size() * (width == 3 ? 4 : width); }
  std::string name() const;
};

constexpr Type int_type{Scalar::i32, 1};
// A kernel that a debugger can stop in runs on the host, and has its pointers.
constexpr Type size_type{sizeof(void*) == 8 ? Scalar::u64 : Scalar::u32, 1};
constexpr Type difference_type{sizeof(void*) == 8 ? Scalar::i64 : Scalar::i32, 1};

constexpr int vector_widths[] = {2, 3, 4, 8, 16};

// The optional types that a device has.
struct Features {
  bool fp16 = false;
  bool fp64 = false;

  bool has(Type type) const;
};

// bool, then every other scalar type followed by its vectors.
std::vector<Type> all_types(Features features);

// Every way to write the type, its name first: "uint", "unsigned int", "unsigned".
std::vector<std::string> spellings(Type type);
std::optional<Type> find_type(std::string_view spelling);
// The type whose name() this is, unless it is bool: one that a buffer can hold.
std::optional<Type> find_data_type(std::string_view name);

// What comparing two values of the type yields.
Type truth_type(Type operands);

} // namespace cldbg::clc
