// What the parts of an expression evaluate to in a stopped program, and how to read and write it.
#pragma once

#include "lib/opencl/clc/debuggee.hpp"

namespace cldbg::clc {

// Something that the debugger holds, or else a computed number.
struct Operand {
  Operand() = default;
  Operand(Value computed) : value(std::move(computed)) {}
  Operand(Handle held, bool is_assignable = false)
      : handle(std::move(held)), is_lvalue(is_assignable), is_signed_char(handle->is_signed_char) {}

  std::optional<Handle> handle;
  std::vector<int> lanes; // If there are any, it is only these of the vector that is held.
  Value value;
  bool is_lvalue = false;
  bool is_signed_char = false; // See as_argument().

  bool is(Handle::Kind kind) const {
    return kind == (handle ? handle->kind : Handle::Kind::number);
  }
  bool is_number() const { return is(Handle::Kind::number); }
  // An array counts, as it decays.
  bool is_pointer() const { return is(Handle::Kind::pointer) || is(Handle::Kind::array); }
  bool is_vector() const { return is_number() && type().is_vector(); }
  Type type() const; // Of a number.
  std::size_t size() const;
};

// The language leaves it to the implementation what a signed type makes of an integer that it
// cannot hold. Clang, which every runtime with a debugger uses, keeps the low bits, and so does
// this.
Value narrowed(Value value, Type type);

// All functions throw Invalid for an operand that they do not take.
class Operands {
public:
  explicit Operands(const Debuggee& debuggee) : debuggee_(debuggee) {}

  // While it is false, only types matter: nothing is read or written, every number is 1, and every
  // pointer is null.
  bool runs = true;

  Value number(const Operand& operand) const;
  // A scalar integer.
  Integer index(const Operand& operand) const;
  // A number, or 1 or 0 for a pointer.
  Value truth(const Operand& operand) const;
  Handle pointer(const Operand& operand) const;
  // Of a pointer, or given as an integer.
  Value address(const Operand& operand) const;
  std::string bytes(const Operand& operand) const;

  // The result is no lvalue, so a later assignment does not change it. An array decays.
  Operand loaded(const Operand& operand) const;
  // Gives a computed number to the debugger.
  Handle held(const Operand& operand) const;

  Operand element(const Operand& whole, Integer index) const;
  Operand member(const Operand& owner, const std::string& name) const;

  // The elements or members to which COUNT values in braces go.
  std::vector<Operand> parts(const Operand& whole, std::size_t count) const;

  // As by a cast to the type of MODEL.
  Operand converted(const Operand& operand, const Operand& model) const;
  // Returns the value that TARGET then has.
  Operand assign(const Operand& target, const Operand& source) const;

private:
  Operand components(const Operand& vector, std::vector<int> lanes) const;

  const Debuggee& debuggee_;
};

} // namespace cldbg::clc
