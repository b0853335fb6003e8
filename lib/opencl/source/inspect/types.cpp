#include "lib/opencl/source/inspect/types.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/source/inspect/type_names.hpp"
#include "lib/opencl/source/inspect/unit.hpp"

#include <algorithm>
#include <memory>

namespace cldbg {
namespace {

using Kind = SourceType::Kind;

// Structs that each hold the one before twice would fill memory from a few lines of text.
constexpr std::size_t max_type_parts = 100'000;
constexpr std::size_t max_type_depth = 200;

std::string without(std::string text, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words)
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos;)
      text.erase(at, word.size());
  return std::string(trim(text));
}

std::string unqualified_name(CXType type) {
  return without(spelling_of(type), {"const ", "volatile ", "__global ", "__constant ", "__local ",
                                     "__read_only ", "__write_only ", "__read_write "});
}

const char* scalar_name(CXTypeKind kind) {
  switch (kind) {
  // clang-format off
  case CXType_Bool: return "bool";
  case CXType_Char_S: case CXType_SChar: return "char";
  case CXType_Char_U: case CXType_UChar: return "uchar";
  case CXType_Short: return "short";
  case CXType_UShort: return "ushort";
  case CXType_Int: return "int";
  case CXType_UInt: return "uint";
  case CXType_Long: return "long";
  case CXType_ULong: return "ulong";
  case CXType_Half: case CXType_Float16: return "half";
  case CXType_Float: return "float";
  case CXType_Double: return "double";
  default: return nullptr;
    // clang-format on
  }
}

bool is_image(CXType type) {
  return type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW;
}

const char* access_of(CXType image) {
  if (image.kind <= CXType_OCLImage3dRO)
    return "read_only";
  return image.kind <= CXType_OCLImage3dWO ? "write_only" : "read_write";
}

std::size_t or_zero(long long answer) {
  return static_cast<std::size_t>(std::max(answer, 0LL));
}

class TypeReader {
public:
  explicit TypeReader(CXCursor declaration) : declaration_(declaration) {}

  SourceType read(CXType written, std::size_t depth = 0) {
    if (++parts_ > max_type_parts || depth > max_type_depth) {
      const Place place = place_of(declaration_);
      throw error_at(place.file, place.line,
                     "the type of '" + name_of(declaration_) + "' has more than " +
                         std::to_string(max_type_parts) + " members or " +
                         std::to_string(max_type_depth) + " levels");
    }
    const CXType type = clang_getCanonicalType(written);
    if (type.kind == CXType_Enum)
      return read(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)), depth);
    if (type.kind == CXType_Atomic)
      return read(clang_Type_getValueType(type), depth);

    SourceType result = {.name = unqualified_name(type),
                         .size = or_zero(clang_Type_getSizeOf(written)),
                         .alignment = or_zero(clang_Type_getAlignOf(written))};
    if (const char* name = scalar_name(type.kind)) {
      result.kind = Kind::scalar;
      result.name = name;
    } else if (type.kind == CXType_ExtVector || type.kind == CXType_Vector) {
      read_elements(type, depth, result);
      result.kind = Kind::vector;
      result.name = result.parts[0].name + std::to_string(result.count);
    } else if (type.kind == CXType_ConstantArray) {
      read_elements(type, depth, result);
      result.kind = Kind::array;
    } else if (type.kind == CXType_Record) {
      read_members(type, depth, result);
      result.name = unqualified_name(written);
    } else if (type.kind == CXType_Pointer) {
      result.kind = Kind::pointer;
      result.target_space = space_of(clang_getPointeeType(type));
    } else if (type.kind == CXType_OCLSampler) {
      result.kind = Kind::sampler;
    } else if (is_image(type)) {
      result.kind = Kind::image;
    }
    return result;
  }

private:
  void read_elements(CXType type, std::size_t depth, SourceType& result) {
    result.count = or_zero(clang_getNumElements(type));
    result.parts.push_back(read(clang_getElementType(type), depth + 1));
  }

  void read_members(CXType type, std::size_t depth, SourceType& result) {
    const bool is_union = clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl;
    result.kind = is_union ? Kind::union_type : Kind::structure;
    for (const CXCursor& field : fields_of(type)) {
      SourceType member = read(clang_getCursorType(field), depth + 1);
      member.member_name = name_of(field);
      member.member_offset = or_zero(clang_Cursor_getOffsetOfField(field)) / 8;
      result.parts.push_back(std::move(member));
    }
  }

  CXCursor declaration_;
  std::size_t parts_ = 0;
};

} // namespace

std::vector<CXCursor> fields_of(CXType record) {
  std::vector<CXCursor> fields;
  clang_Type_visitFields(
      record,
      [](CXCursor field, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(field);
        return CXVisit_Continue;
      },
      &fields);
  return fields;
}

SourceType layout_of(CXType type, CXCursor declaration) {
  return TypeReader(declaration).read(type);
}

std::optional<long long> integer_value(CXCursor expression) {
  const std::unique_ptr<void, void (*)(CXEvalResult)> result(clang_Cursor_Evaluate(expression),
                                                             clang_EvalResult_dispose);
  if (!result || clang_EvalResult_getKind(result.get()) != CXEval_Int)
    return std::nullopt;
  return clang_EvalResult_getAsLongLong(result.get());
}

// clang_getAddressSpace answers with numbers that are private to each version of clang.
AddressSpace space_of(CXType type) {
  const std::string spelling = take(clang_getTypeSpelling(clang_getCanonicalType(type)));
  // A pointer's own qualifiers follow its last star.
  const std::string own = spelling.substr(spelling.rfind('*') + 1);
  for (const auto& [word, space] :
       {std::pair("__global", AddressSpace::global),
        std::pair("__constant", AddressSpace::constant), std::pair("__local", AddressSpace::local)})
    if (own.find(word) != own.npos)
      return space;
  return AddressSpace::private_memory;
}

std::string spelling_of(CXType type) {
  return without(take(clang_getTypeSpelling(type)), {"__private ", "__private", "__generic "});
}

void read_parameter_type(CXCursor declaration, SourceParameter& parameter) {
  CXType type = clang_getCursorType(declaration);
  const CXType canonical = clang_getCanonicalType(type);
  if (canonical.kind == CXType_Pointer) {
    parameter.is_pointer = true;
    type = clang_getPointeeType(type.kind == CXType_Pointer ? type : canonical);
  } else if (canonical.kind == CXType_IncompleteArray || canonical.kind == CXType_ConstantArray) {
    parameter.is_pointer = true;
    type = clang_getElementType(type.kind == canonical.kind ? type : canonical);
  }
  // libclang takes a type that it does not know for an int.
  if (!clang_isInvalidDeclaration(declaration))
    parameter.type = layout_of(type, declaration);
  parameter.space = space_of(canonical.kind == CXType_Pointer ? type : canonical);
  parameter.is_const = clang_isConstQualifiedType(clang_getCanonicalType(type));
  if (is_image(canonical))
    parameter.access = access_of(canonical);
}

SourceType variable_layout(CXCursor variable) {
  const CXType type = type_of_variable(variable);
  const CXTypeKind kind = clang_getCanonicalType(type).kind;
  // libclang gives a parameter's type as it was written, before an array became a pointer.
  if (variable.kind == CXCursor_ParmDecl &&
      (kind == CXType_IncompleteArray || kind == CXType_ConstantArray)) {
    CXTargetInfo target =
        clang_getTranslationUnitTargetInfo(clang_Cursor_getTranslationUnit(variable));
    const std::size_t size = clang_TargetInfo_getPointerWidth(target) / 8;
    clang_TargetInfo_dispose(target);
    const CXType array = clang_getCanonicalType(type);
    return {.kind = Kind::pointer,
            .name = unqualified_name(clang_getElementType(array)) + " *",
            .size = size,
            .alignment = size,
            .target_space = space_of(array)};
  }
  try {
    return layout_of(type, variable);
  } catch (const Error&) {
    return {Kind::other, unqualified_name(type), or_zero(clang_Type_getSizeOf(type)),
            or_zero(clang_Type_getAlignOf(type))};
  }
}

} // namespace cldbg
