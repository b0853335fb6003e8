// The order of operands is that of the SPIR-V specification, chapter 3.
#include "lib/opencl/binary/spirv.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/binary/byte_reader.hpp"
#include "lib/opencl/binary/formats.hpp"
#include "lib/opencl/clc/type.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>

namespace cldbg {
namespace {

using Id = std::uint32_t;
using Kind = SourceType::Kind;
using spv::Op;

constexpr int max_type_nesting = 64;
constexpr std::size_t max_type_parts = 1'000'000;
constexpr std::size_t max_type_bytes = std::size_t{1} << 40;

class Instruction {
public:
  Instruction(Op code, std::string_view operands) : op(code), operands_(operands) {}

  std::size_t size() const { return operands_.size() / 4; }
  std::uint32_t operator[](std::size_t at) const {
    return ByteReader(slice(operands_, 4 * at, 4, what)).u32(what);
  }
  std::string text(std::size_t at) const {
    const std::string_view rest = operands_.substr(std::min(4 * at, operands_.size()));
    return std::string(rest.substr(0, rest.find('\0')));
  }

  static constexpr std::string_view what = "a SPIR-V instruction";
  Op op;

private:
  std::string_view operands_;
};

template <class Visit>
void for_each_instruction(std::string_view bytes, const std::string& file, Visit visit) {
  const std::string what = "a SPIR-V instruction of " + file;
  ByteReader reader(bytes);
  reader.bytes(20, "the SPIR-V header of " + file);
  do {
    const std::uint32_t first = reader.u32(what);
    const std::uint32_t words = first >> spv::WordCountShift;
    if (words == 0)
      throw damaged(what + " has no length");
    visit(Instruction(static_cast<Op>(first & spv::OpCodeMask),
                      reader.bytes(std::uint64_t{4} * (words - 1), what)));
  } while (reader.left() > 0);
}

std::size_t round_up(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

SourceType number_type(const Instruction& definition, bool is_unsigned) {
  for (const clc::Type type : clc::all_types({.fp16 = true, .fp64 = true})) {
    const bool is_of_kind = definition.op == spv::OpTypeFloat
                                ? type.is_float()
                                : !type.is_float() && type.is_signed_integer() != is_unsigned;
    const std::size_t size = type.size();
    if (is_of_kind && !type.is_bool() && !type.is_vector() && 8 * size == definition[1])
      return {Kind::scalar, type.name(), size, size};
  }
  return {Kind::other, fmt::format("a number of {} bits", definition[1])};
}

SourceType image_type(const Instruction& definition) {
  constexpr const char* dimensions[] = {"1d", "2d", "3d", "_cube", "_rect", "1d_buffer"};
  if (definition[2] >= std::size(dimensions))
    return {Kind::other, "an image"};
  return {Kind::image,
          fmt::format("image{}{}{}_t", dimensions[definition[2]],
                      definition[4] == 1 ? "_array" : "", definition[3] == 1 ? "_depth" : "")};
}

class ModuleReader {
public:
  void take(const Instruction& instruction) {
    switch (instruction.op) {
    case spv::OpName:
      names_[instruction[0]] = shown(instruction.text(1));
      break;
    case spv::OpString:
      take_spellings(instruction.text(1));
      break;
    case spv::OpEntryPoint:
      if (instruction[0] == spv::ExecutionModelKernel)
        entry_points_.emplace_back(instruction[1], instruction.text(2));
      check_count(entry_points_.size(), "kernels");
      break;
    case spv::OpExecutionMode:
      if (instruction[1] == spv::ExecutionModeLocalSize)
        group_sizes_[instruction[0]] = {instruction[2], instruction[3], instruction[4]};
      break;
    case spv::OpDecorate:
      if (instruction[1] == spv::DecorationCPacked)
        decorations_[instruction[0]].insert({spv::DecorationCPacked, 0});
      else if (instruction[1] == spv::DecorationFuncParamAttr &&
               instruction[2] <= spv::FunctionParameterAttributeNoWrite)
        decorations_[instruction[0]].insert({spv::DecorationFuncParamAttr, instruction[2]});
      break;
    case spv::OpGroupDecorate:
      for (std::size_t at = 1; at < instruction.size(); ++at)
        decorations_[instruction[at]].merge(Decorations(decorations_[instruction[0]]));
      break;
    case spv::OpConstant:
      definitions_.emplace(instruction[1], instruction);
      break;
    case spv::OpFunction:
      function_ = instruction[1];
      parameters_[function_].clear();
      break;
    case spv::OpFunctionParameter:
      parameters_[function_].push_back(instruction);
      break;
    default:
      if (instruction.op >= spv::OpTypeVoid && instruction.op <= spv::OpTypePipe)
        definitions_.emplace(instruction[0], instruction);
    }
  }

  void describe_kernels(SpirvModule& module) {
    for (const auto& [id, name] : entry_points_) {
      if (!parameters_.contains(id))
        throw damaged("the kernel '" + shown(name) + "' has no function");
      SourceFunction kernel{.name = name, .is_kernel = true};
      const std::vector<std::string>& spellings = spellings_[name];
      for (const Instruction& definition : parameters_[id]) {
        const std::size_t at = kernel.parameters.size();
        const std::string spelling = at < spellings.size() ? spellings[at] : "";
        kernel.parameters.push_back(parameter(definition, at, spelling));
      }
      KernelFacts facts{shown(name), declared_arguments(kernel)};
      if (group_sizes_.contains(id))
        facts.required_group_size = group_sizes_[id];
      module.kernels.push_back(std::move(facts));
      module.declarations.functions.push_back(std::move(kernel));
    }
  }

private:
  using Decorations = std::set<std::pair<std::uint32_t, std::uint32_t>>;

  // A kernel's integer types have no sign, but Khronos's translator can record their spellings as
  // "kernel_arg_type.KERNEL.uint*,float,".
  void take_spellings(const std::string& text) {
    const auto parts = split(text, '.');
    if (parts.size() == 3 && parts[0] == "kernel_arg_type")
      for (const std::string_view spelling : split(parts[2], ','))
        spellings_[std::string(parts[1])].emplace_back(spelling);
  }

  const Instruction& definition_of(Id id) const {
    const auto found = definitions_.find(id);
    if (found == definitions_.end())
      throw damaged(fmt::format("the SPIR-V module does not define the type %{}", id));
    return found->second;
  }

  SourceParameter parameter(const Instruction& definition, std::size_t index,
                            std::string_view spelling) {
    const auto has = [&](std::uint32_t attribute) {
      return decorations_[definition[1]].contains({spv::DecorationFuncParamAttr, attribute});
    };
    const auto spelt = clc::find_type(spelling.substr(0, spelling.find('*')));
    const bool is_unsigned =
        spelt ? !spelt->is_signed_integer() : has(spv::FunctionParameterAttributeZext);
    SourceParameter result;
    result.name = names_[definition[1]].empty() ? std::to_string(index) : names_[definition[1]];
    const Instruction& declared = definition_of(definition[0]);
    const bool is_pointer = declared.op == spv::OpTypePointer;
    result.type = type(is_pointer ? declared[2] : definition[0], is_unsigned, 0);
    result.is_pointer = is_pointer && !has(spv::FunctionParameterAttributeByVal);
    result.spelling = result.type.name;
    if (result.type.kind == Kind::image && declared.size() > 8) {
      constexpr const char* accesses[] = {"read_only", "write_only", "read_write"};
      result.access = accesses[std::min(declared[8], 2U)];
    }
    if (result.is_pointer)
      place(result, declared[1], has(spv::FunctionParameterAttributeNoWrite));
    return result;
  }

  static void place(SourceParameter& pointer, std::uint32_t storage, bool is_const) {
    pointer.is_const = is_const || storage == spv::StorageClassUniformConstant;
    if (storage == spv::StorageClassUniformConstant) {
      pointer.space = AddressSpace::constant;
      pointer.spelling.insert(0, "__constant ");
    } else if (storage == spv::StorageClassWorkgroup) {
      pointer.space = AddressSpace::local;
      pointer.spelling.insert(0, "__local ");
    } else if (storage == spv::StorageClassCrossWorkgroup) {
      pointer.space = AddressSpace::global;
      pointer.spelling.insert(0, "__global ");
    }
    pointer.spelling += " *";
  }

  // With OpenCL C's layout, which the OpenCL environment for SPIR-V prescribes.
  SourceType type(Id id, bool is_unsigned, int depth) {
    if (depth > max_type_nesting || ++type_parts_ > max_type_parts)
      throw Error(fmt::format("the kernels' types are nested more than {} deep, or have more than "
                              "{} parts",
                              max_type_nesting, max_type_parts));
    const Instruction& definition = definition_of(id);
    switch (definition.op) {
    case spv::OpTypeVoid:
      return {Kind::other, "void"};
    case spv::OpTypeInt:
    case spv::OpTypeFloat:
      return number_type(definition, is_unsigned);
    case spv::OpTypeVector: {
      const SourceType part = type(definition[1], is_unsigned, depth + 1);
      const auto vector = clc::find_data_type(part.name + std::to_string(definition[2]));
      if (!vector || part.kind != Kind::scalar)
        break;
      const std::size_t size = vector->size();
      return {Kind::vector, vector->name(), size, size, definition[2], {part}};
    }
    case spv::OpTypeArray:
      return array(type(definition[1], is_unsigned, depth + 1), definition[2]);
    case spv::OpTypeStruct:
      return structure(definition, depth);
    case spv::OpTypePointer:
      return {Kind::pointer, "pointer", 8, 8};
    case spv::OpTypeImage:
      return image_type(definition);
    case spv::OpTypeSampler:
      return {Kind::sampler, "sampler_t"};
    default:
      break;
    }
    return unreadable(id);
  }

  static SourceType unreadable(Id id) { return {Kind::other, fmt::format("type %{}", id)}; }

  SourceType array(SourceType part, Id length) const {
    const auto constant = definitions_.find(length); // A specialisation constant is not there.
    if (constant == definitions_.end() || part.size == 0 ||
        constant->second[2] > max_type_bytes / part.size)
      return {Kind::other, part.name + "[]"};
    const std::size_t count = constant->second[2];
    return {Kind::array,
            fmt::format("{}[{}]", part.name, count),
            count * part.size,
            part.alignment,
            count,
            {std::move(part)}};
  }

  SourceType structure(const Instruction& definition, int depth) {
    const Id id = definition[0];
    const bool is_packed = decorations_[id].contains({spv::DecorationCPacked, 0});
    std::string name = names_[id].empty() ? "struct" : names_[id];
    std::ranges::replace(name, '.', ' '); // LLVM's "struct.Particle".
    SourceType whole{Kind::structure, name, 0, 1};
    for (std::size_t at = 1; at < definition.size(); ++at) {
      SourceType member = type(definition[at], false, depth + 1);
      if (member.size == 0 || whole.size > max_type_bytes)
        return unreadable(id);
      const std::size_t alignment = is_packed ? 1 : member.alignment;
      member.member_name = fmt::format("m{}", at - 1);
      member.member_offset = round_up(whole.size, alignment);
      whole.size = member.member_offset + member.size;
      whole.alignment = std::max(whole.alignment, alignment);
      whole.parts.push_back(std::move(member));
    }
    whole.size = round_up(whole.size, whole.alignment);
    return whole;
  }

  std::vector<std::pair<Id, std::string>> entry_points_;
  std::map<Id, std::string> names_;
  std::map<std::string, std::vector<std::string>> spellings_; // By kernel.
  std::map<Id, GroupSize> group_sizes_;
  std::map<Id, Decorations> decorations_;
  std::map<Id, Instruction> definitions_;             // Of types and constants.
  std::map<Id, std::vector<Instruction>> parameters_; // Of every function.
  Id function_ = 0;
  std::size_t type_parts_ = 0;
};

} // namespace

void check_spirv(std::string_view bytes, const std::string& file) {
  bool inside_function = false;
  for_each_instruction(bytes, file, [&](const Instruction& instruction) {
    if (instruction.op == spv::OpFunction || instruction.op == spv::OpFunctionEnd)
      inside_function = instruction.op == spv::OpFunction;
  });
  if (inside_function)
    throw damaged(file + " ends inside a function");
}

SpirvModule read_spirv(std::string_view bytes) {
  const std::string file = "the module";
  check_spirv(bytes, file);
  ModuleReader reader;
  for_each_instruction(bytes, file, [&](const Instruction& it) { reader.take(it); });
  SpirvModule module{fmt::format("{:d}.{:d}", bytes[6], bytes[5])};
  reader.describe_kernels(module);
  return module;
}

std::vector<KernelArgument> declared_arguments(const SourceFunction& kernel) {
  constexpr const char* spaces[] = {"private", "global", "constant", "local"};
  std::vector<KernelArgument> arguments;
  for (const SourceParameter& parameter : kernel.parameters)
    arguments.push_back(
        {parameter.name, parameter.type.name + (parameter.is_pointer ? "*" : ""),
         parameter.access.empty() ? spaces[static_cast<int>(parameter.space)] : "global",
         parameter.access});
  return arguments;
}

} // namespace cldbg
