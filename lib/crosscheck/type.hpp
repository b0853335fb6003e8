#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg::crosscheck {

// The scalar types, in the order of their conversion rank.
enum class Element { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

// A scalar or vector type of OpenCL C.
struct Type {
  Element scalar = Element::i32;
  int width = 1;

  bool operator==(const Type&) const = default;
  bool is_vector() const { return width > 1; }
  bool is_bool() const { return scalar == Element::boolean; }
  bool is_float() const { return scalar >= Element::f16; }
  bool is_signed_integer() const;
  Type element() const { return {scalar, 1}; }
  int element_size() const;
  int element_bits() const { return 8 * element_size(); }
  // A vector of three takes the room of four.
  int size() const { return element_size() * (width == 3 ? 4 : width); }
  std::string name() const;
};

constexpr Type int_type{Element::i32, 1};
// A kernel that a debugger can stop in runs on the host, and has its pointers.
constexpr Type size_type{sizeof(void*) == 8 ? Element::u64 : Element::u32, 1};
constexpr Type difference_type{sizeof(void*) == 8 ? Element::i64 : Element::i32, 1};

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

// What comparing two values of the type yields.
Type truth_type(Type operands);

} // namespace cldbg::crosscheck
