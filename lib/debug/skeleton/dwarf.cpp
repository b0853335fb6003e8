#include "lib/debug/skeleton/dwarf.hpp"

#include <algorithm>
#include <cctype>
#include <dwarf.h>

namespace cldbg::skeleton {
namespace {

constexpr std::uint16_t dwarf_version = 4;
// The unit's length, its version, the offset of its abbreviations and the size of an address.
constexpr std::size_t unit_header_size = 4 + 2 + 4 + 1;

std::string after_length(const std::string& bytes) {
  return bytes_of(static_cast<std::uint32_t>(bytes.size())) + bytes;
}

} // namespace

std::string byte_string(std::initializer_list<int> bytes) {
  return {bytes.begin(), bytes.end()};
}

std::string unsigned_number(std::uint64_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7)
    bytes += static_cast<char>(number | 0x80);
  return bytes + static_cast<char>(number);
}

std::string signed_number(std::int64_t number) {
  std::string bytes;
  for (; number < -0x40 || number >= 0x40; number >>= 7)
    bytes += static_cast<char>(number | 0x80);
  return bytes + static_cast<char>(number & 0x7f);
}

Entries::Attribute Entries::text(unsigned name, const std::string& text) {
  return {name, DW_FORM_string, text + '\0'};
}

Entries::Attribute Entries::number(unsigned name, std::uint64_t number) {
  return {name, DW_FORM_udata, unsigned_number(number)};
}

Entries::Attribute Entries::flag(unsigned name) {
  return {name, DW_FORM_flag_present};
}

Entries::Attribute Entries::location(unsigned name, const std::string& operations) {
  return {name, DW_FORM_exprloc, unsigned_number(operations.size()) + operations};
}

Entries::Attribute Entries::start_of_code(Address address) {
  return {DW_AT_low_pc, DW_FORM_addr, bytes_of(address)};
}

Entries::Attribute Entries::size_of_code(Label size) {
  return {DW_AT_high_pc, DW_FORM_data4, bytes_of(Label{}), size};
}

Entries::Attribute Entries::start_of_section(unsigned name) {
  return {name, DW_FORM_sec_offset, bytes_of(std::uint32_t{})};
}

Entries::Attribute Entries::identifier(const std::string& name) {
  std::string checked = name;
  std::ranges::replace_if(
      checked, [](unsigned char byte) { return !std::isalnum(byte) && byte != '$' && byte < 0x80; },
      '_');
  return name.empty() ? Attribute{} : text(DW_AT_name, checked);
}

Entries::Attribute Entries::type(Label entry) {
  return entry == no_label ? Attribute{}
                           : Attribute{DW_AT_type, DW_FORM_ref4, bytes_of(Label{}), entry};
}

Entries::Label Entries::new_label() {
  values_.push_back(0);
  return values_.size() - 1;
}

void Entries::add(unsigned tag, const Attributes& attributes, Label self) {
  append(tag, false, attributes, self);
}

void Entries::open(unsigned tag, const Attributes& attributes, Label self) {
  append(tag, true, attributes, self);
}

void Entries::append(unsigned tag, bool has_children, const Attributes& attributes, Label self) {
  if (self != no_label)
    set(self, unit_header_size + entries_.size());
  std::string abbreviation = unsigned_number(tag) + static_cast<char>(has_children);
  for (const Attribute& attribute : attributes)
    if (attribute.name != 0)
      abbreviation += unsigned_number(attribute.name) + unsigned_number(attribute.form);
  entries_ += unsigned_number(codes_.try_emplace(abbreviation, codes_.size() + 1).first->second);
  for (const Attribute& attribute : attributes) {
    if (attribute.label != no_label)
      uses_.emplace_back(entries_.size(), attribute.label);
    entries_ += attribute.bytes;
  }
}

std::string Entries::info() const {
  std::string entries = entries_;
  for (const auto& [offset, label] : uses_)
    entries.replace(offset, sizeof label, bytes_of(values_[label]));
  return after_length(bytes_of(dwarf_version) + bytes_of(std::uint32_t{}) +
                      static_cast<char>(sizeof(Address)) + entries);
}

std::string Entries::abbreviations() const {
  std::string section;
  for (const auto& [abbreviation, code] : codes_)
    section += unsigned_number(code) + abbreviation + byte_string({0, 0});
  return section + '\0';
}

LineProgram::LineProgram(Address start)
    : operations_(byte_string({0, 1 + sizeof start, DW_LNE_set_address}) + bytes_of(start)),
      address_(start) {}

void LineProgram::add_row(Address address, std::size_t file, std::uint32_t line) {
  const std::int64_t known = std::clamp<std::int64_t>(line, 1, INT32_MAX);
  operations_ += byte_string({DW_LNS_set_file}) + unsigned_number(file) +
                 byte_string({DW_LNS_advance_line}) + signed_number(known - line_) +
                 byte_string({DW_LNS_advance_pc}) + unsigned_number(address - address_) +
                 byte_string({DW_LNS_copy});
  line_ = known;
  address_ = address;
}

std::string LineProgram::section(const std::vector<std::string>& files, Address end) const {
  // Instructions count in bytes, each row is a statement, and no special opcode is used.
  std::string header = byte_string({1, 1, true, 0, 1, DW_LNS_set_isa + 1});
  header += byte_string({0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1}); // The standard opcodes' operands.
  header += '\0';                                              // No folder.
  for (const std::string& file : files)
    header += file + byte_string({0, 0, 0, 0}); // No folder, time or size.
  return after_length(bytes_of(dwarf_version) + after_length(header + '\0') + operations_ +
                      byte_string({DW_LNS_advance_pc}) + unsigned_number(end - address_) +
                      byte_string({0, 1, DW_LNE_end_sequence}));
}

} // namespace cldbg::skeleton
