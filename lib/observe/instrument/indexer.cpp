#include "lib/observe/instrument/indexer.hpp"

#include "lib/observe/recording/archive.hpp"
#include "lib/opencl/clc/type.hpp"
#include "lib/opencl/source/inspect/declarations.hpp"
#include "lib/opencl/source/inspect/type_names.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <utility>

namespace cldbg::instrument {
namespace {

using recording::DeclaredType;
using recording::Region;

// The place of VALUE in LIST, to which it is added unless KNOWN has it.
template <class T>
Id add_once(const T& value, std::vector<T>& list, std::map<std::string, Id>& known) {
  recording::Encoder key;
  key(value);
  const auto [entry, is_new] = known.try_emplace(key.bytes, list.size());
  if (is_new)
    list.push_back(value);
  return entry->second;
}

std::uint64_t size_or_zero(CXType type) {
  return std::max(clang_Type_getSizeOf(type), 0LL);
}

// Lists each type after all that C needs to have been declared before it.
class DeclaredTypes {
public:
  DeclaredTypes(std::vector<DeclaredType>& list, const std::vector<CXCursor>& functions)
      : list_(list), functions_(functions) {}

  // For the type of an object, which must be complete.
  Id add_complete(CXType type) {
    const Id id = add(type);
    const CXType record = clang_getCanonicalType(type);
    if (record.kind != CXType_Record || clang_Type_getSizeOf(record) < 0)
      return id;
    const CXCursor declaration = clang_getTypeDeclaration(record);
    if (!defined_.insert(clang_getCanonicalCursor(declaration)).second)
      return id;
    DeclaredType definition = {
        .kind = Kind::definition, .target = add_unqualified(record), .size = size_or_zero(record)};
    for (const CXCursor field : fields_of(record)) {
      const CXType own = clang_getCursorType(field);
      const std::uint64_t offset = std::max(clang_Cursor_getOffsetOfField(field), 0LL) / 8;
      definition.members.push_back(
          {clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(own)) ? "" : name_of(field),
           offset, add_complete(own), size_or_zero(own)});
    }
    list_.push_back(std::move(definition));
    return id;
  }

private:
  using Kind = DeclaredType::Kind;

  Id add_derived(Kind kind, Id target, std::uint64_t size = 0) {
    return add_once({.kind = kind, .target = target, .size = size}, list_, derived_);
  }

  Id add_built_in(const std::string& name, CXType type) {
    return add_once({.name = name, .size = size_or_zero(type)}, list_, derived_);
  }

  Id add(CXType type) {
    Id id = add_unqualified(type);
    if (clang_isConstQualifiedType(type))
      id = add_derived(Kind::constant, id);
    if (clang_isRestrictQualifiedType(type))
      id = add_derived(Kind::restricted, id);
    return clang_isVolatileQualifiedType(type) ? add_derived(Kind::changing, id) : id;
  }

  Id add_unqualified(CXType type) {
    switch (type.kind) {
    case CXType_Pointer:
      return add_derived(Kind::pointer, add(clang_getPointeeType(type)));
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
      return add_derived(Kind::array, add_complete(clang_getArrayElementType(type)),
                         std::max(clang_getArraySize(type), 0LL));
    case CXType_Elaborated:
      return add(clang_Type_getNamedType(type));
    case CXType_Atomic:
      return add(clang_Type_getValueType(type));
    case CXType_Typedef:
    case CXType_Enum:
    case CXType_Record:
      return add_named(type);
    default:
      if (const CXType plain = clang_getCanonicalType(type); plain.kind != type.kind)
        return add(plain);
      const SourceType layout = layout_of(type, clang_getNullCursor());
      const bool is_unsigned = layout.kind == SourceType::Kind::scalar && layout.name[0] == 'u';
      return add_built_in(is_unsigned ? "unsigned " + layout.name.substr(1) : layout.name, type);
    }
  }

  Id add_named(CXType type) {
    const CXCursor declaration = clang_getTypeDeclaration(type);
    const CXCursor key = clang_getCanonicalCursor(declaration);
    if (const auto known = named_.find(key); known != named_.end())
      return known->second;
    DeclaredType named = {.name = name_of(declaration), .scope = scope_of(key)};
    if (type.kind == CXType_Typedef) {
      if (!is_users(declaration) && clc::find_type(named.name))
        return add_built_in(named.name, type);
      named.kind = Kind::alias;
      named.target = add(clang_getTypedefDeclUnderlyingType(declaration));
    } else if (type.kind == CXType_Enum) {
      named.kind = Kind::enumeration;
      named.target = add(clang_getEnumDeclIntegerType(declaration));
      for (const CXCursor enumerator : children_of(declaration))
        if (enumerator.kind == CXCursor_EnumConstantDecl)
          named.members.push_back(
              {name_of(enumerator), clang_getEnumConstantDeclUnsignedValue(enumerator)});
    } else {
      named.kind = declaration.kind == CXCursor_UnionDecl ? Kind::union_type : Kind::structure;
    }
    // Newer versions of libclang call a type without a tag by its typedef's name, or by its place.
    if (type.kind != CXType_Typedef &&
        !take(clang_getTypeSpelling(clang_getCursorType(declaration))).ends_with(" " + named.name))
      named.name.clear();
    list_.push_back(std::move(named));
    return named_[key] = list_.size() - 1;
  }

  // In C, a loop, an "if" and a "switch" are blocks too.
  recording::Extent scope_of(CXCursor declaration) const {
    const unsigned offset = is_users(declaration) ? name_offset(declaration) : 0;
    const auto holds_it = [&](CXCursor it) {
      const Span span = span_of(it);
      return span.begin < offset && offset < span.end;
    };
    const auto function = std::ranges::find_if(functions_, holds_it);
    recording::Extent scope;
    if (function != functions_.end())
      for_each_descendant(*function, [&](CXCursor it) {
        const bool is_block = it.kind == CXCursor_CompoundStmt || it.kind == CXCursor_ForStmt ||
                              it.kind == CXCursor_WhileStmt || it.kind == CXCursor_DoStmt ||
                              it.kind == CXCursor_IfStmt || it.kind == CXCursor_SwitchStmt;
        if (is_block && holds_it(it) && (scope.end == 0 || span_of(it).end < scope.end))
          scope = {offset, span_of(it).end};
      });
    return scope;
  }

  std::vector<DeclaredType>& list_;
  const std::vector<CXCursor>& functions_;
  std::map<std::string, Id> derived_;
  CursorMap<Id> named_;
  CursorSet defined_;
};

} // namespace

Indexer::Indexer(const TranslationUnit& parsed, recording::Index& filled)
    : unit(parsed), index(filled) {
  for (const CXCursor declaration : children_of(unit.root()))
    if (declaration.kind == CXCursor_VarDecl && is_users(declaration) &&
        clang_equalCursors(definition_of(declaration), declaration))
      add_program_variable(declaration);
}

recording::Place Indexer::place_at(unsigned offset) {
  const Place place = unit.place_at(offset);
  const auto [entry, is_new] = files_.try_emplace(place.file, index.files.size());
  if (is_new)
    index.files.push_back({place.file});
  return {entry->second, place.line, offset};
}

Id Indexer::add_type(const SourceType& type) {
  return add_once(type, index.types, types_);
}

Id Indexer::add_function(CXCursor definition, const recording::Function& function) {
  function_cursors_.push_back(definition);
  index.functions.push_back(function);
  return index.functions.size() - 1;
}

Id Indexer::add_region(CXCursor cursor, const SourceType& type, Region region) {
  const bool is_literal = region.role == Region::Role::compound_literal;
  const CXType written = clang_getCursorType(cursor);
  region.name = is_literal ? "(literal)" : name_of(cursor);
  region.spelling = spelling_of(written);
  region.type = add_type(type);
  if ((is_literal || is_addressable(cursor)) && type.kind != SourceType::Kind::other)
    region.size = type.size;
  if (region.role != Region::Role::parameter)
    region.space = space_of(written);
  region.place = place_at(name_offset(cursor));
  index.regions.push_back(std::move(region));
  region_cursors_.push_back(cursor);
  return regions_[cursor] = index.regions.size() - 1;
}

Id Indexer::add_program_variable(CXCursor declaration) {
  return add_region(declaration, variable_layout(declaration),
                    {.role = Region::Role::program_variable, .is_unused = true});
}

Id Indexer::region_of(CXCursor cursor) {
  const auto known = regions_.find(cursor);
  const Id id = known == regions_.end() ? add_program_variable(cursor) : known->second;
  if (std::exchange(index.regions[id].is_unused, false))
    for_each_descendant(cursor, [&](CXCursor part) {
      if (const CXCursor named = definition_of(part);
          part.kind == CXCursor_DeclRefExpr && named.kind == CXCursor_VarDecl)
        region_of(named); // Its initializer points there.
    });
  return id;
}

void Indexer::add_declared_types() {
  DeclaredTypes types(index.declared_types, function_cursors_);
  std::vector<CXCursor> declarations;
  for_each_declaration(unit, [&](CXCursor it) {
    if (it.kind == CXCursor_TypedefDecl || it.kind == CXCursor_StructDecl ||
        it.kind == CXCursor_UnionDecl || it.kind == CXCursor_EnumDecl)
      declarations.push_back(it);
  });
  for (const CXCursor declaration : declarations)
    types.add_complete(clang_getCursorType(declaration));
  for (Id id = 0; id < region_cursors_.size(); ++id)
    index.regions[id].declared_type = types.add_complete(clang_getCursorType(region_cursors_[id]));
  for (Id id = 0; id < function_cursors_.size(); ++id)
    index.functions[id].result =
        types.add_complete(clang_getCursorResultType(function_cursors_[id]));
}

} // namespace cldbg::instrument
