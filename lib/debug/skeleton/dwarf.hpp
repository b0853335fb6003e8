// Writes the sections of one unit of DWARF 4, for a 64-bit little-endian machine. libdw only reads.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace cldbg::skeleton {

using Address = std::uint64_t;

template <class Stored>
std::string bytes_of(const Stored& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Bytes that are given one by one, such as opcodes.
std::string byte_string(std::initializer_list<int> bytes);

// A number in LEB128.
std::string unsigned_number(std::uint64_t number);
std::string signed_number(std::int64_t number);

// The tree of .debug_info.
class Entries {
public:
  // Stands for a number that may not be known yet: an entry's offset, or the end of some code.
  using Label = std::uint32_t;
  static constexpr Label no_label = UINT32_MAX;

  struct Attribute {
    unsigned name = 0, form = 0; // One without a name is left out.
    std::string bytes;
    Label label = no_label; // Its value takes the place of the bytes.
  };
  using Attributes = std::vector<Attribute>;

  static Attribute text(unsigned name, const std::string& text);
  static Attribute number(unsigned name, std::uint64_t number);
  static Attribute flag(unsigned name);
  static Attribute location(unsigned name, const std::string& operations);
  static Attribute start_of_code(Address address);
  static Attribute size_of_code(Label size);
  static Attribute start_of_section(unsigned name);
  // NAME has "_" for each character that an identifier cannot have. An empty one is left out.
  static Attribute identifier(const std::string& name);
  // Without a label, the type is void.
  static Attribute type(Label entry);

  Label new_label();
  void set(Label label, std::uint32_t value) { values_[label] = value; }

  // SELF becomes the entry's offset. The entries between open and close are its children.
  void add(unsigned tag, const Attributes& attributes, Label self = no_label);
  void open(unsigned tag, const Attributes& attributes, Label self = no_label);
  void close() { entries_ += '\0'; }

  std::string info() const;
  std::string abbreviations() const;

private:
  void append(unsigned tag, bool has_children, const Attributes& attributes, Label self);

  std::string entries_;
  std::map<std::string, std::size_t> codes_; // For each abbreviation.
  std::vector<std::uint32_t> values_;        // For each label.
  std::vector<std::pair<std::size_t, Label>> uses_;
};

// .debug_line, with one run of code. Files count from 1.
class LineProgram {
public:
  explicit LineProgram(Address start);

  void add_row(Address address, std::size_t file, std::uint32_t line);
  std::string section(const std::vector<std::string>& files, Address end) const;

private:
  std::string operations_;
  Address address_;
  std::int64_t line_ = 1;
};

} // namespace cldbg::skeleton
