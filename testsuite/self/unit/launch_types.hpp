#pragma once

#include "lib/opencl/launch/element.hpp"

namespace cldbg {

// struct { char tag; float3 position; short pair[2]; double mass; }
inline SourceType sample_struct() {
  const auto member = [](SourceType type, const char* name, std::size_t offset) {
    type.member_name = name;
    type.member_offset = offset;
    return type;
  };
  const SourceType pair{SourceType::Kind::array, "short[2]", 4, 2, 2, {*builtin_type("short")}};
  return {.kind = SourceType::Kind::structure,
          .name = "body",
          .size = 48,
          .alignment = 16,
          .parts = {member(*builtin_type("char"), "tag", 0),
                    member(*builtin_type("float3"), "position", 16), member(pair, "pair", 32),
                    member(*builtin_type("double"), "mass", 40)}};
}

// Every scalar type, and each kind of compound.
inline std::vector<SourceType> sample_types() {
  std::vector<SourceType> types = {sample_struct()};
  for (const char* name : {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
                           "half", "float", "double", "int2", "float3", "half3", "uchar16"})
    types.push_back(*builtin_type(name));
  return types;
}

} // namespace cldbg
