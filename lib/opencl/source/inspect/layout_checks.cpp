#include "lib/opencl/source/inspect/layout_checks.hpp"

#include "lib/opencl/source/inspect/declarations.hpp"
#include "lib/opencl/source/inspect/type_names.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <fmt/core.h>
#include <set>

namespace cldbg {
namespace {

bool is_signed(CXTypeKind kind) {
  return kind >= CXType_Char_S && kind <= CXType_Int128 && kind != CXType_WChar;
}

bool is_unsigned(CXTypeKind kind) {
  return kind >= CXType_Char_U && kind <= CXType_UInt128;
}

// Whether the specification fixes it: "int", or "float4" from the compiler's own header.
bool is_built_in(CXType type) {
  if (type.kind >= CXType_FirstBuiltin && type.kind <= CXType_LastBuiltin)
    return true;
  const CXCursor declaration = clang_getTypeDeclaration(type);
  const std::string name = name_of(declaration);
  return declaration.kind == CXCursor_TypedefDecl && !is_users(declaration) &&
         !name.ends_with("_t");
}

// For "typedef struct { char tag; uint n; } Pair", in effect:
//
//   _Static_assert(sizeof(Pair) == 8, "...");
//   _Static_assert(__builtin_offsetof(Pair, n) == 4, "...");
//   _Static_assert(sizeof(pair.n) == 4 && (__typeof__(pair.n))-1 > 0 ..., "...");
class Checks {
public:
  explicit Checks(bool is_cxx) : is_cxx_(is_cxx) {}

  void add_variable(CXCursor variable) {
    CXType type = type_of_variable(variable);
    if (!is_addressable(variable))
      return;
    // The target decides a pointer's size, and nothing in the source does.
    for (CXType inner = type; inner.kind != CXType_Invalid; inner = inside(type))
      type = inner;
    const std::string name = is_built_in(type) ? "" : file_scope_type_name(type);
    if (!name.empty() && names_.insert(name).second)
      add(type, name, name);
  }

  std::string text;

private:
  // What a pointer points to or an array holds, as written if it can be.
  static CXType inside(CXType written) {
    for (const CXType type : {written, clang_getCanonicalType(written)}) {
      if (type.kind == CXType_Pointer)
        return clang_getPointeeType(type);
      if (type.kind == CXType_IncompleteArray ||
          (type.kind == CXType_ConstantArray && type.kind == written.kind))
        return clang_getElementType(type);
    }
    return {};
  }

  void require(const std::string& condition, const std::string& label) {
    text +=
        fmt::format("_Static_assert({}, \"cldbg has another layout for {}\");\n", condition, label);
  }

  // SUBJECT is a type or an expression.
  void add(CXType written, const std::string& subject, const std::string& label) {
    const CXType type = clang_getCanonicalType(written);
    const long long size = clang_Type_getSizeOf(type);
    if (size <= 0 || type.kind == CXType_Void)
      return;
    const std::string name = "__cldbg_checked_" + std::to_string(count_++);
    const std::string object = "(*(" + name + "*)0)";
    text += fmt::format("typedef __typeof__({}) {};\n", subject, name);
    require(fmt::format("sizeof({}) == {}", name, size), label);
    if (is_signed(type.kind) || is_unsigned(type.kind)) {
      require(
          fmt::format("({0})1 / 2 == 0 && ({0})-1 {1} 0", name, is_signed(type.kind) ? '<' : '>'),
          label);
    } else if (type.kind == CXType_Float || type.kind == CXType_Double) {
      require(fmt::format("__builtin_classify_type(({})0) == __builtin_classify_type(0.0f)", name),
              label);
    } else if (type.kind == CXType_ExtVector) {
      add(clang_getElementType(type), object + ".x", label);
    } else if (type.kind == CXType_ConstantArray) {
      add(clang_getElementType(type), object + "[0]", label + "[]");
    } else if (type.kind == CXType_Record &&
               records_.insert(span_of(clang_getTypeDeclaration(type)).begin).second) {
      add_members(type, name, label, 0);
    }
  }

  // A member without a name has its members counted as the outer record's.
  void add_members(CXType record, const std::string& name, const std::string& label,
                   long long start) {
    for (const CXCursor field : fields_of(record)) {
      const std::string member = name_of(field);
      const long long offset = start + clang_Cursor_getOffsetOfField(field) / 8;
      if (member.empty()) {
        add_members(clang_getCursorType(field), name, label, offset);
      } else if (!is_cxx_ || clang_getCXXAccessSpecifier(field) == CX_CXXPublic) {
        require(fmt::format("__builtin_offsetof({}, {}) == {}", name, member, offset),
                label + "." + member);
        add(clang_getCursorType(field), "((" + name + "*)0)->" + member, label + "." + member);
      }
    }
  }

  bool is_cxx_;
  std::size_t count_ = 0;
  std::set<std::string> names_;
  std::set<unsigned> records_;
};

} // namespace

std::string layout_checks(const TranslationUnit& unit, CheckedVariables which) {
  Checks checks(unit.is_cxx());
  if (which == CheckedVariables::all) {
    for_each_declaration(unit, [&checks](CXCursor it) {
      if (it.kind == CXCursor_VarDecl || it.kind == CXCursor_ParmDecl)
        checks.add_variable(it);
    });
    return checks.text;
  }
  for (const FunctionBody& it : function_bodies(unit))
    if (is_kernel(it.function))
      for (int at = 0; at < clang_Cursor_getNumArguments(it.function); ++at)
        checks.add_variable(clang_Cursor_getArgument(it.function, at));
  return checks.text;
}

} // namespace cldbg
