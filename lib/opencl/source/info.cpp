#include "lib/opencl/source/info.hpp"

#include <nlohmann/json.hpp>

namespace cldbg {

NLOHMANN_JSON_SERIALIZE_ENUM(AddressSpace, {{AddressSpace::private_memory, "private"},
                                            {AddressSpace::global, "global"},
                                            {AddressSpace::constant, "constant"},
                                            {AddressSpace::local, "local"}})
NLOHMANN_JSON_SERIALIZE_ENUM(SourceType::Kind, {{SourceType::Kind::other, "other"},
                                                {SourceType::Kind::scalar, "scalar"},
                                                {SourceType::Kind::vector, "vector"},
                                                {SourceType::Kind::array, "array"},
                                                {SourceType::Kind::structure, "struct"},
                                                {SourceType::Kind::union_type, "union"},
                                                {SourceType::Kind::pointer, "pointer"},
                                                {SourceType::Kind::image, "image"},
                                                {SourceType::Kind::sampler, "sampler"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceType, kind, name, size, alignment, count, parts,
                                   member_name, member_offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceVariable, name, spelling, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceParameter, name, spelling, line, is_pointer, type, space,
                                   is_const, access)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceFunction, name, file, first_line, last_line, is_kernel,
                                   parameters, locals, references)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceInfo, functions, globals, has_writable_globals,
                                   variable_bytes, user_names, errors)

const SourceFunction* SourceInfo::find_function(std::string_view name) const {
  if (const auto own = user_names.find(std::string(name)); own != user_names.end())
    name = own->second;
  for (const auto& function : functions)
    if (function.name == name)
      return &function;
  return nullptr;
}

std::string source_info_to_json(const SourceInfo& info) {
  return nlohmann::json(info).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

SourceInfo source_info_from_json(std::string_view text) {
  return nlohmann::json::parse(text).get<SourceInfo>();
}

std::string parameters_to_json(const std::vector<SourceParameter>& parameters) {
  return nlohmann::json(parameters).dump();
}

std::vector<SourceParameter> parameters_from_json(std::string_view text) {
  return nlohmann::json::parse(text).get<std::vector<SourceParameter>>();
}

} // namespace cldbg
