// The stopped program, as the evaluator sees it. A debugger holds its objects and knows their
// types. It finds their parts and moves their bytes, but computes nothing.
#pragma once

#include "lib/opencl/clc/value.hpp"

#include <functional>

namespace cldbg::clc {

// An object or a value that the debugger holds. It has not been read.
struct Handle {
  enum class Kind { number, pointer, array, record, function, other };

  std::string id;
  Kind kind = Kind::other;
  Type type;                   // Of a number.
  std::size_t size = 0;        // In bytes.
  std::size_t stride = 0;      // Of a pointer's or an array's elements.
  bool takes_any_type = false; // It is a convenience variable.
  bool is_signed_char = false; // Spelt so, and not as char.
};

// Each request is a verb and its arguments, one on each line; core/requests.py of the extension
// answers them. Where a request cannot be met, ASK throws, and the evaluator lets that through.
class Debuggee {
public:
  using Ask = std::function<std::string(const std::string& request)>;
  explicit Debuggee(Ask ask) : ask_(std::move(ask)) {}

  std::optional<std::string> macro(const std::string& name) const;
  bool has_typedef(const std::string& name) const;
  bool has_function(const std::string& name) const;
  // What a work-item function returns, or nothing if there is none of that name.
  std::optional<Integer> work_item(const std::string& function, Integer dimension) const;

  Handle named(const std::string& name) const;
  // An object that only stands for its type: "float4", "struct point *", "int [4] *".
  Handle of_type(const std::string& spelling) const;
  // A value with the type of MODEL.
  Handle create(const Handle& model, std::string_view bytes) const;

  // The members that a list in braces fills. An anonymous member's name is empty.
  std::vector<std::string> member_names(const Handle& record) const;
  Handle member(const Handle& record, const std::string& name) const;
  // Of an array or a vector, or behind a pointer.
  Handle element(const Handle& whole, Integer index) const;
  Handle address_of(const Handle& object) const;
  Handle moved(const Handle& pointer, Integer elements) const;
  // Only to a type that is no number.
  Handle cast(const Handle& value, const Handle& model) const;
  // The array that starts with FIRST.
  Handle repeated(const Handle& first, Integer count) const;
  Handle array_of(const std::vector<Handle>& elements) const;

  std::string read(const Handle& object) const;
  void assign(const Handle& object, const Handle& value) const;

  // An object of the type of the function's parameter.
  Handle parameter(const Handle& function, std::size_t position) const;
  // Unless it RUNS, the result has the right type and no meaning.
  Handle call(const Handle& function, const std::vector<Handle>& arguments, bool runs) const;

private:
  Handle ask_handle(const std::string& request) const;

  Ask ask_;
};

} // namespace cldbg::clc
