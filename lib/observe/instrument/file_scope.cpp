#include "lib/observe/instrument/file_scope.hpp"

#include "lib/opencl/clc/type.hpp"
#include "lib/opencl/source/inspect/type_names.hpp"

namespace cldbg::instrument {
namespace {

// There is no pointer to an image, a sampler or a function.
bool is_data_type(CXType type) {
  const CXTypeKind kind = clang_getCanonicalType(type).kind;
  return (kind >= CXType_Bool && kind <= CXType_Double) || kind == CXType_Half ||
         kind == CXType_Pointer || kind == CXType_Record || kind == CXType_Enum ||
         kind == CXType_ExtVector || kind == CXType_ConstantArray;
}

// Empty unless it declares a type that has a name.
std::string declared_type(CXCursor declaration) {
  const std::string name = name_of(declaration);
  if (name.empty() || !is_data_type(clang_getCursorType(declaration)))
    return "";
  if (declaration.kind == CXCursor_TypedefDecl)
    return name;
  // Newer versions of libclang call a struct without a tag by its typedef's name.
  const std::string spelling = take(clang_getTypeSpelling(clang_getCursorType(declaration)));
  const bool has_tag =
      spelling == "struct " + name || spelling == "union " + name || spelling == "enum " + name;
  return has_tag && clang_isCursorDefinition(declaration) ? spelling : "";
}

std::string cast_to(const std::string& type) {
  return "(void)(" + type + "*)0;";
}

} // namespace

std::vector<FileScopeVariable> file_scope_variables(const TranslationUnit& unit) {
  std::vector<FileScopeVariable> variables;
  for (const CXCursor it : children_of(unit.root())) {
    if (it.kind != CXCursor_VarDecl || !is_users(it) || !is_addressable(it))
      continue;
    if (const std::string type_name = file_scope_type_name(it); !type_name.empty())
      variables.push_back({name_of(it), type_name});
  }
  return variables;
}

std::string casts_to_all_types(const TranslationUnit& unit) {
  std::string always = cast_to("signed char"), doubles, halves;
  for (const clc::Type type : clc::all_types({.fp16 = true, .fp64 = true})) {
    if (type.scalar == Scalar::f64)
      doubles += cast_to(type.name());
    else if (type.scalar == Scalar::f16)
      halves += cast_to(type.name());
    else
      always += cast_to(type.name());
  }
  for (const CXCursor it : children_of(unit.root()))
    if (const std::string name = is_users(it) ? declared_type(it) : ""; !name.empty())
      always += cast_to(name);
  return always + "\n#ifdef cl_khr_fp64\n" + doubles + "\n#endif\n#ifdef cl_khr_fp16\n" + halves +
         "\n#endif\n";
}

} // namespace cldbg::instrument
