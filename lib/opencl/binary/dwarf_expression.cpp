// Runs a DWARF expression on a stack of C expressions in place of numbers. "DW_OP_breg7 192,
// DW_OP_deref" becomes the memory at "*(unsigned long long*)((unsigned long long)$rsp + 192)".
#include "lib/opencl/binary/dwarf_expression.hpp"

#include <dwarf.h>
#include <elfutils/known-dwarf.h>
#include <fmt/core.h>
#include <span>
#include <stdexcept>
#include <utility>

namespace cldbg {
namespace {

using Operations = std::span<Dwarf_Op>;
using PieceKind = StoragePiece::Kind;

constexpr std::size_t max_expression_length = 10000;

// In these, {0} is the top of the stack and {1} what lies below it.
const std::map<unsigned, std::string_view> unary_operations = {
    {DW_OP_deref, "*(unsigned long long*){0}"}, {DW_OP_neg, "-{0}"}, {DW_OP_not, "~{0}"}};
const std::map<unsigned, std::string_view> binary_operations = {
    {DW_OP_xderef, "*(unsigned long long*){0}"}, // A CPU has one address space.
    {DW_OP_plus, "{1} + {0}"},
    {DW_OP_minus, "{1} - {0}"},
    {DW_OP_mul, "{1} * {0}"},
    {DW_OP_div, "(long long){1} / (long long){0}"},
    {DW_OP_mod, "{1} % {0}"},
    {DW_OP_and, "{1} & {0}"},
    {DW_OP_or, "{1} | {0}"},
    {DW_OP_xor, "{1} ^ {0}"},
    {DW_OP_shl, "{1} << {0}"},
    {DW_OP_shr, "{1} >> {0}"},
    {DW_OP_shra, "(long long){1} >> {0}"},
    {DW_OP_eq, "{1} == {0}"},
    {DW_OP_ne, "{1} != {0}"},
    {DW_OP_lt, "(long long){1} < (long long){0}"},
    {DW_OP_le, "(long long){1} <= (long long){0}"},
    {DW_OP_gt, "(long long){1} > (long long){0}"},
    {DW_OP_ge, "(long long){1} >= (long long){0}"}};
const std::map<Dwarf_Word, std::string_view> integer_types = {
    {1, "char"}, {2, "short"}, {4, "int"}, {8, "long long"}};

std::string bytes_of(const Dwarf_Block& block) {
  return {reinterpret_cast<const char*>(block.data), block.length};
}

// None if there is no location at PC. Throws std::out_of_range if libdw cannot read it.
Operations operations_at(Dwarf_Attribute* attribute, Dwarf_Addr pc) {
  Dwarf_Op* first = nullptr;
  std::size_t count = 0;
  const int found = attribute ? dwarf_getlocation_addr(attribute, pc, &first, &count, 1) : 0;
  if (found < 0)
    throw std::out_of_range(dwarf_errmsg(-1));
  return found == 1 ? Operations(first, count) : Operations();
}

// libdw gives an operand that an operation lacks as 0, so a 0 is left out.
std::string spell(Operations operations) {
  static const std::map<unsigned, std::string_view> names = {
#define DWARF_ONE_KNOWN_DW_OP(name, code) {code, #code},
      DWARF_ALL_KNOWN_DW_OP
#undef DWARF_ONE_KNOWN_DW_OP
  };
  std::string text;
  for (const Dwarf_Op& operation : operations) {
    const auto name = names.find(operation.atom);
    text += fmt::format("{}{}", text.empty() ? "" : ", ", name != names.end() ? name->second : "?");
    if (operation.number != 0)
      text += fmt::format(" {}", static_cast<Dwarf_Sword>(operation.number));
  }
  return text;
}

// Whatever it does not follow, it looks up in vain, and so throws std::out_of_range.
class ExpressionReader {
public:
  ExpressionReader(Dwfl_Module* module, Dwarf_Attribute* attribute, Dwarf_Die* function,
                   Dwarf_Addr pc)
      : module_(module), attribute_(attribute), function_(function), pc_(pc) {
    dwfl_module_register_names(module, add_register, &registers_);
    add_avx512_registers();
  }

  Storage read(Operations operations, std::size_t size) {
    Storage storage{Storage::Kind::pieces};
    for (const Dwarf_Op& operation : operations) {
      if (operation.atom == DW_OP_entry_value || operation.atom == DW_OP_GNU_entry_value)
        return {Storage::Kind::at_entry};
      if (operation.atom == DW_OP_deref_size && operation.number > sizeof(void*))
        return {Storage::Kind::invalid};
      if (operation.atom == DW_OP_piece)
        storage.pieces.push_back(take_piece(operation.number));
      else
        apply(operation);
    }
    if (storage.pieces.empty())
      storage.pieces.push_back(take_piece(size));
    return storage;
  }

private:
  using Registers = std::map<Dwarf_Word, std::string>;

  static int add_register(void* registers, int number, const char*, const char*, const char* name,
                          int, int) {
    static_cast<Registers*>(registers)->emplace(number, name);
    return 0;
  }

  // The x86-64 psABI gives them numbers, but elfutils has no names for those.
  void add_avx512_registers() {
    constexpr Dwarf_Word xmm0 = 17, xmm16 = 67;
    if (const auto first = registers_.find(xmm0);
        first != registers_.end() && first->second == "xmm0")
      for (Dwarf_Word at = 0; at < 16; ++at)
        registers_.emplace(xmm16 + at, fmt::format("xmm{}", 16 + at));
  }

  void push(const std::string& expression) {
    if (expression.size() > max_expression_length)
      throw std::out_of_range("the expression is too long");
    stack_.push_back("((unsigned long long)(" + expression + "))");
  }

  const std::string& below_top(std::size_t depth) const {
    return stack_.at(stack_.size() - 1 - depth);
  }

  std::string pop() {
    std::string top = below_top(0);
    stack_.pop_back();
    return top;
  }

  void push_sum(const std::string& base, Dwarf_Word offset) {
    push(fmt::format("(unsigned long long){} + {}", base, static_cast<Dwarf_Sword>(offset)));
  }

  std::string register_named(Dwarf_Word number) const { return "$" + registers_.at(number); }

  // "xmm3" on x86-64, and "v3" on AArch64.
  static bool is_vector_register(std::string_view name) {
    const std::string_view family = name.substr(0, name.find_first_of("0123456789"));
    return family == "xmm" || family == "v";
  }

  void use_register(Dwarf_Word number) {
    if (const std::string& name = registers_.at(number); is_vector_register(name)) {
      result_ = {PieceKind::vector_register, name};
    } else {
      push(register_named(number));
      result_ = {PieceKind::value, pop()};
    }
  }

  // LLVM's frame base is always a register.
  std::string frame_base() const {
    Dwarf_Attribute attribute;
    const Operations base = operations_at(dwarf_attr(function_, DW_AT_frame_base, &attribute), pc_);
    if (base.size() != 1 || base[0].atom < DW_OP_reg0 || base[0].atom > DW_OP_reg31)
      throw std::out_of_range("the frame base is no register");
    return register_named(base[0].atom - DW_OP_reg0);
  }

  // An object that has been linked moves as a whole, so its data keep their distance from the pc.
  void push_address(Dwarf_Addr address) {
    GElf_Addr bias = 0;
    GElf_Ehdr header;
    if (!gelf_getehdr(dwfl_module_getelf(module_, &bias), &header) || header.e_type == ET_REL)
      throw std::out_of_range("the sections were loaded one by one");
    push_sum("$pc", address - pc_);
  }

  void convert(const Dwarf_Op& operation) {
    Dwarf_Die type;
    Dwarf_Attribute attribute;
    Dwarf_Word encoding = 0;
    if (operation.number == 0)
      return;
    if (dwarf_getlocation_die(attribute_, &operation, &type) != 0 ||
        dwarf_formudata(dwarf_attr(&type, DW_AT_encoding, &attribute), &encoding) != 0 ||
        encoding == DW_ATE_float)
      throw std::out_of_range("it converts to no integer");
    push(fmt::format("({} {}){}", encoding == DW_ATE_signed ? "signed" : "unsigned",
                     integer_types.at(dwarf_bytesize(&type)), pop()));
  }

  void apply(const Dwarf_Op& operation) {
    const unsigned code = operation.atom;
    if (code >= DW_OP_lit0 && code <= DW_OP_lit31)
      return push(std::to_string(code - DW_OP_lit0));
    if (code >= DW_OP_const1u && code <= DW_OP_consts)
      return push(fmt::format("{}ull", operation.number));
    if (code >= DW_OP_reg0 && code <= DW_OP_reg31)
      return use_register(code - DW_OP_reg0);
    if (code >= DW_OP_breg0 && code <= DW_OP_breg31)
      return push_sum(register_named(code - DW_OP_breg0), operation.number);
    if (const auto unary = unary_operations.find(code); unary != unary_operations.end())
      return push(fmt::format(fmt::runtime(unary->second), pop()));
    Dwarf_Attribute attribute;
    Dwarf_Block block{};
    Dwarf_Addr address = 0;
    switch (code) {
    case DW_OP_regx:
      return use_register(operation.number);
    case DW_OP_bregx:
      return push_sum(register_named(operation.number), operation.number2);
    case DW_OP_fbreg:
      return push_sum(frame_base(), operation.number);
    case DW_OP_plus_uconst:
      return push_sum(pop(), operation.number);
    case DW_OP_addr:
      return push_address(operation.number);
    case DW_OP_addrx:
      dwarf_getlocation_attr(attribute_, &operation, &attribute);
      dwarf_formaddr(&attribute, &address);
      return push_address(address);
    case DW_OP_deref_size:
      return push(fmt::format("*(unsigned {}*){}", integer_types.at(operation.number), pop()));
    case DW_OP_dup:
    case DW_OP_over:
      return push(below_top(code == DW_OP_over ? 1 : 0));
    case DW_OP_swap:
      return std::swap(stack_.at(stack_.size() - 1), stack_.at(stack_.size() - 2));
    case DW_OP_convert:
      return convert(operation);
    case DW_OP_stack_value:
      result_ = {PieceKind::value, pop()};
      return;
    case DW_OP_implicit_value:
      dwarf_getlocation_implicit_value(attribute_, &operation, &block);
      result_ = {PieceKind::constant, bytes_of(block)};
      return;
    default:
      const std::string top = pop();
      push(fmt::format(fmt::runtime(binary_operations.at(code)), top, pop()));
    }
  }

  StoragePiece take_piece(std::size_t size) {
    StoragePiece piece = std::exchange(result_, {});
    if (piece.kind == PieceKind::absent && !stack_.empty())
      piece = {PieceKind::memory, pop()};
    piece.size = size;
    return piece;
  }

  Dwfl_Module* module_;
  Dwarf_Attribute* attribute_;
  Dwarf_Die* function_;
  Dwarf_Addr pc_;
  Registers registers_;
  std::vector<std::string> stack_;
  StoragePiece result_;
};

Storage storage_in_attribute(Dwarf_Attribute* attribute, std::size_t size) {
  if (Dwarf_Block block; dwarf_formblock(attribute, &block) == 0)
    return {Storage::Kind::pieces, {{PieceKind::constant, bytes_of(block), size}}};
  Dwarf_Word number = 0;
  if (dwarf_formudata(attribute, &number) != 0)
    return {Storage::Kind::not_understood};
  return {Storage::Kind::pieces,
          {{PieceKind::constant, {reinterpret_cast<const char*>(&number), sizeof number}, size}}};
}

} // namespace

Storage storage_of(Dwfl_Module* module, Dwarf_Die* variable, std::size_t size, Dwarf_Die* function,
                   Dwarf_Addr pc) {
  Dwarf_Attribute attribute;
  if (dwarf_attr_integrate(variable, DW_AT_const_value, &attribute))
    return storage_in_attribute(&attribute, size);
  Operations operations;
  Storage storage;
  try {
    operations = operations_at(dwarf_attr_integrate(variable, DW_AT_location, &attribute), pc);
    if (!operations.empty())
      storage = ExpressionReader(module, &attribute, function, pc).read(operations, size);
  } catch (const std::out_of_range&) {
    storage.kind = Storage::Kind::not_understood;
  }
  storage.operations = spell(operations);
  return storage;
}

} // namespace cldbg
