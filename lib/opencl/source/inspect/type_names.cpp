#include "lib/opencl/source/inspect/type_names.hpp"

namespace cldbg {
namespace {

bool is_known_at_file_scope(CXCursor declaration) {
  const CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(declaration);
  if (clang_Cursor_isAnonymous(declaration) || access == CX_CXXPrivate || access == CX_CXXProtected)
    return false;
  for (CXCursor scope = declaration; clang_isDeclaration(scope.kind);
       scope = clang_getCursorSemanticParent(scope))
    if (scope.kind != CXCursor_StructDecl && scope.kind != CXCursor_UnionDecl &&
        scope.kind != CXCursor_EnumDecl && scope.kind != CXCursor_TypedefDecl &&
        scope.kind != CXCursor_ClassDecl && scope.kind != CXCursor_Namespace)
      return false;
  return true;
}

// On a CPU all address spaces are one, and a runtime need not have the same ones as libclang.
std::string plain_spelling(CXType type) {
  std::string text = take(clang_getTypeSpelling(type));
  for (const std::string_view space :
       {"__private ", "__generic ", "__global ", "__local ", "__constant "})
    for (std::size_t at = 0; (at = text.find(space)) != text.npos;)
      text.erase(at, space.size());
  return text;
}

// Whether it varies with a template's parameters.
bool is_dependent(CXType type) {
  return clang_Type_getSizeOf(type) == CXTypeLayoutError_Dependent;
}

std::string spell(CXType type, int depth);

std::string pointer_to(CXType target, int depth) {
  const std::string name = spell(target, depth + 1);
  return name.empty() ? "void*" : "__typeof__(" + name + ")*";
}

// Not with __typeof__, to which NVIDIA's compiler adds an address space that a member cannot have.
std::string spell_member(CXType type, const std::string& declarator, int depth) {
  const CXType array = type.kind == CXType_ConstantArray ? type : clang_getCanonicalType(type);
  if (array.kind == CXType_ConstantArray)
    return spell_member(clang_getArrayElementType(array),
                        declarator + "[" + std::to_string(clang_getArraySize(array)) + "]", depth);
  const std::string name = spell(type, depth + 1);
  return name.empty() ? "" : name + " " + declarator + ";";
}

std::string spell_record(CXCursor record, int depth) {
  if (!clang_isCursorDefinition(record) || clang_Cursor_hasAttrs(record) ||
      clang_Type_getSizeOf(clang_getCursorType(record)) < 0)
    return "";
  std::string text = record.kind == CXCursor_UnionDecl ? "union {" : "struct {";
  for (const CXCursor member : children_of(record)) {
    if (clang_Cursor_isAnonymousRecordDecl(member) || member.kind == CXCursor_CXXBaseSpecifier)
      return "";
    if (member.kind != CXCursor_FieldDecl)
      continue;
    const std::string spelt = spell_member(clang_getCursorType(member), name_of(member), depth);
    if (spelt.empty() || clang_Cursor_hasAttrs(member))
      return "";
    text += spelt;
  }
  return text + "}";
}

std::string spell(CXType type, int depth) {
  constexpr int max_depth = 8; // A struct may point to itself.
  if (depth > max_depth)
    return "";
  const CXCursor declaration = clang_getTypeDeclaration(type);
  switch (type.kind) {
  case CXType_Pointer:
    return pointer_to(clang_getPointeeType(type), depth);
  case CXType_ConstantArray: {
    const std::string element = spell(clang_getArrayElementType(type), depth + 1);
    const std::string count = std::to_string(clang_getArraySize(type));
    return element.empty() ? "" : "__typeof__(" + element + ")[" + count + "]";
  }
  case CXType_Typedef:
  case CXType_Elaborated:
  case CXType_Record:
  case CXType_Enum:
    if (is_known_at_file_scope(declaration))
      return plain_spelling(type);
    if (declaration.kind == CXCursor_TypedefDecl || declaration.kind == CXCursor_TypeAliasDecl)
      return spell(clang_getTypedefDeclUnderlyingType(declaration), depth + 1);
    if (declaration.kind == CXCursor_EnumDecl)
      return spell(clang_getEnumDeclIntegerType(declaration), depth + 1);
    return spell_record(declaration, depth);
  case CXType_Unexposed:
  case CXType_Auto: {
    const CXType canonical = clang_getCanonicalType(type);
    return canonical.kind == type.kind ? "" : spell(canonical, depth + 1);
  }
  default:
    return is_dependent(type) ? "" : plain_spelling(type);
  }
}

} // namespace

CXType type_of_variable(CXCursor variable) {
  const CXType type = clang_getCursorType(variable);
  const CXType canonical = clang_getCanonicalType(type);
  const bool is_reference =
      canonical.kind == CXType_LValueReference || canonical.kind == CXType_RValueReference;
  return is_reference ? clang_getPointeeType(canonical) : type;
}

bool is_addressable(CXCursor variable) {
  CXType type = clang_getCanonicalType(type_of_variable(variable));
  while (type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray)
    type = clang_getArrayElementType(type);
  const bool is_data = (type.kind >= CXType_Bool && type.kind <= CXType_Double) ||
                       type.kind == CXType_Half || type.kind == CXType_Pointer ||
                       type.kind == CXType_Record || type.kind == CXType_Enum ||
                       type.kind == CXType_Vector || type.kind == CXType_ExtVector ||
                       type.kind == CXType_Atomic || is_dependent(type);
  return is_data && !clang_isInvalidDeclaration(variable) && !name_of(variable).empty() &&
         clang_Cursor_getStorageClass(variable) != CX_SC_Extern;
}

std::string file_scope_type_name(CXCursor variable) {
  const CXType type = type_of_variable(variable);
  if (is_dependent(type))
    return "";
  // libclang gives a parameter's type as it was written, before an array became a pointer.
  CXType element = clang_getArrayElementType(type);
  if (element.kind == CXType_Invalid)
    element = clang_getArrayElementType(clang_getCanonicalType(type));
  if (variable.kind == CXCursor_ParmDecl && element.kind != CXType_Invalid)
    return pointer_to(element, 0);
  return spell(type, 0);
}

std::string file_scope_type_name(CXType type) {
  return spell(type, 0);
}

} // namespace cldbg
