// A program's types as DWARF, in the language C. gdb's C has no selectors, so a vector is a struct
// in which they overlap: its lanes come first, and ".s0", ".lo" or ".xy" follow.
#pragma once

#include "lib/debug/skeleton/dwarf.hpp"
#include "lib/observe/recording/index.hpp"

#include <optional>
#include <set>

namespace cldbg::skeleton {

class Types {
public:
  using Label = Entries::Label;

  // Adds the built-in types to ENTRIES. Both arguments must outlive it. Throws Error.
  Types(const recording::Index& index, Entries& entries);

  // Adds all declared types. Only those of the program's scope can be named so far.
  void add_all();
  // Makes one known in the block that is open.
  void declare(recording::Id id);

  // These may add a type. Where the declared one has not the object's size, it is only bytes.
  Label of_object(recording::Id declared, std::uint64_t size);
  // An image, a sampler or another object without bytes has an empty struct.
  Label of_variable(const recording::Region& variable);

private:
  void add_built_ins();
  void measure();
  void add_declared(recording::Id id);
  void add_members(unsigned tag, const recording::DeclaredType& named, recording::Id id);
  Label add_pointer(Label target, Label self);
  Label add_array(Label element, std::uint64_t count, Label self);
  Label add_bytes(std::uint64_t size);
  std::optional<std::uint64_t> size_of(recording::Id id, recording::Id before) const;
  std::int64_t enumerator_value(const recording::DeclaredType& enumeration,
                                std::uint64_t bits) const;

  const recording::Index& index_;
  Entries& entries_;
  const std::set<recording::Id> unguarded_; // See macros.hpp.
  std::map<std::string, Label> built_ins_;
  std::vector<Label> labels_;                          // For each declared type.
  std::map<recording::Id, recording::Id> definitions_; // For each struct or union that has one.
};

} // namespace cldbg::skeleton
