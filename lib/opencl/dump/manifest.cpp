#include "lib/opencl/dump/manifest.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/process/process.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"

#include <nlohmann/json.hpp>

namespace cldbg {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* manifest_format = "cldbg-dump";
constexpr int manifest_version = 1;
constexpr int max_json_depth = 1000;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <class Text>
Json unless_empty(const Text& value) {
  return value.empty() ? Json() : Json(value);
}

template <class Value>
void read_optional(const Json& json, std::optional<Value>& value) {
  if (!json.is_null())
    value = json.get<Value>();
}

template <class Item, class Convert>
Json list_of(const std::vector<Item>& items, Convert convert) {
  Json list = Json::array();
  for (const Item& item : items)
    list.push_back(convert(item));
  return list;
}

std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json identity_json(const DeviceName& device) {
  return {{"name", device.device},
          {"platform", device.platform},
          {"runtime", device.runtime},
          {"runtime_version", device.version}};
}

DeviceName read_identity(const Json& json) {
  return {json.at("platform"), json.at("name"), json.at("runtime"), json.at("runtime_version")};
}

Json argument_json(const KernelArgument& argument) {
  return {{"name", argument.name},
          {"type", argument.type},
          {"address_space", argument.address_space},
          {"access", unless_empty(argument.access)}};
}

Json kernel_json(const KernelFacts& kernel) {
  return {{"name", kernel.name},
          {"arguments", kernel.arguments ? list_of(*kernel.arguments, argument_json) : Json()},
          {"required_group_size", or_null(kernel.required_group_size)},
          {"max_group_size", or_null(kernel.max_group_size)},
          {"preferred_group_multiple", or_null(kernel.preferred_group_multiple)},
          {"local_memory", or_null(kernel.local_memory)},
          {"private_memory", or_null(kernel.private_memory)},
          {"code_size", or_null(kernel.code_size)}};
}

KernelFacts read_kernel(const Json& json) {
  KernelFacts kernel{.name = json.at("name")};
  if (!json.at("arguments").is_null())
    kernel.arguments.emplace();
  for (const Json& argument : json.at("arguments"))
    kernel.arguments->push_back({argument.at("name"), argument.at("type"),
                                 argument.at("address_space"),
                                 argument.at("access").is_null() ? "" : argument.at("access")});
  read_optional(json.at("required_group_size"), kernel.required_group_size);
  read_optional(json.at("max_group_size"), kernel.max_group_size);
  read_optional(json.at("preferred_group_multiple"), kernel.preferred_group_multiple);
  read_optional(json.at("local_memory"), kernel.local_memory);
  read_optional(json.at("private_memory"), kernel.private_memory);
  return kernel;
}

Json variable_json(const DebugVariable& variable) {
  return {{"function", unless_empty(variable.function)},
          {"name", variable.name},
          {"line", variable.line},
          {"location", location_name(variable.location)},
          {"type", unless_empty(variable.type)},
          {"source_type", unless_empty(variable.source_type)}};
}

Json object_json(const DumpedObject& object) {
  Json lines = Json::array();
  for (const auto& [file, numbers] : object.debug.lines)
    lines.push_back({{"file", file.string()}, {"lines", numbers}});
  return {{"file", object.file},
          {"listing", unless_empty(object.listing)},
          {"kernel", unless_empty(object.kernel)},
          {"group_size", unless_empty(object.group_size)},
          {"launches", object.launches},
          {"code_size", object.code_size},
          {"breakpoint_lines", lines},
          {"variables", list_of(object.debug.variables, variable_json)}};
}

Json device_json(const DumpedDevice& device) {
  return {{"device", device.device ? identity_json(*device.device) : Json()},
          {"options", or_null(device.options)},
          {"binary",
           {{"file", device.binary},
            {"sha256", device.binary_sha256},
            {"format", format_name(device.format)},
            {"format_version", unless_empty(device.format_version)}}},
          {"notes", device.notes},
          {"kernels", list_of(device.kernels, kernel_json)},
          {"objects", list_of(device.objects, object_json)}};
}

Json file_json(const DumpedFile& file) {
  return {{"path", file.path}, {"kind", file.kind}, {"size", file.size}};
}

Json signature_json(const SourceFunction& kernel) {
  return {{"kernel", kernel.name},
          {"parameters", Json::parse(parameters_to_json(kernel.parameters))}};
}

std::string read_path(const Json& json) {
  if (!is_safe_path(json.get<std::string>()))
    throw Error("the path " + json.dump() + " leads out of the dump");
  return json;
}

Launch read_launch(const Json& words) {
  Launch launch;
  OptionParser parser("launch", "");
  add_launch_options(parser, launch);
  if (!parser.parse(words))
    throw Error("--help is not part of a launch");
  return launch;
}

Dump read_dump(const Json& json) {
  if (!json.is_object() || json.value("format", "") != manifest_format)
    throw Error("it was not written by 'cldbg dump'");
  if (json.at("version") != manifest_version)
    throw Error("it has version " + json.at("version").dump() + ", and this cldbg reads version " +
                std::to_string(manifest_version));
  Dump dump;
  for (const Json& words : json.at("launches"))
    dump.launches.push_back(read_launch(words));
  for (const Json& kernel : json.at("signatures"))
    dump.signatures.push_back({.name = kernel.at("kernel"),
                               .is_kernel = true,
                               .parameters = parameters_from_json(kernel.at("parameters").dump())});
  for (const Json& entry : json.at("devices")) {
    DumpedDevice& device = dump.devices.emplace_back();
    if (!entry.at("device").is_null())
      device.device = read_identity(entry.at("device"));
    device.binary = read_path(entry.at("binary").at("file"));
    device.binary_sha256 = entry.at("binary").at("sha256");
  }
  if (dump.devices.empty())
    throw Error("it lists no device");
  for (const Json& file : json.at("files"))
    dump.files.push_back({read_path(file.at("path")), file.at("kind"), file.at("size")});
  return dump;
}

} // namespace

std::string format_manifest(const Dump& dump) {
  const Json source = {{"path", dump.source}, {"sha256", dump.source_sha256}};
  return to_text({{"format", manifest_format},
                  {"version", manifest_version},
                  {"cldbg", CLDBG_VERSION},
                  {"source", dump.source.empty() ? Json() : source},
                  {"build", unless_empty(dump.build)},
                  {"build_options", launch_words({.build = dump.settings})},
                  {"launches", list_of(dump.launches, launch_words)},
                  {"files", list_of(dump.files, file_json)},
                  {"devices", list_of(dump.devices, device_json)},
                  {"signatures", list_of(dump.signatures, signature_json)}});
}

Dump read_manifest(const fs::path& folder) {
  const fs::path file = folder / manifest_name;
  const std::string text = read_text(file);
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > max_json_depth)
      throw Error("it nests deeper than " + std::to_string(max_json_depth) + " levels");
    return true;
  };
  try {
    return read_dump(Json::parse(text, limit_depth));
  } catch (const Json::exception& failure) {
    const std::string_view message = failure.what(); // After the library's own error number.
    throw Error(file.string() + ": " + std::string(trim(message.substr(message.find(']') + 1))));
  } catch (const Error& failure) {
    throw Error(file.string() + ": " + failure.what());
  }
}

std::string build_facts_to_json(const BuildFacts& facts) {
  return to_text({{"device", identity_json(facts.device)},
                  {"options", facts.options},
                  {"kernels", list_of(facts.kernels, kernel_json)},
                  {"source", facts.source},
                  {"settings", launch_words({.build = facts.settings})},
                  {"launches", list_of(facts.launches, launch_words)},
                  {"notes", facts.notes},
                  {"other_devices", facts.other_devices}});
}

BuildFacts build_facts_from_json(std::string_view text) {
  const Json json = Json::parse(text);
  BuildFacts facts{.device = read_identity(json.at("device")),
                   .options = json.at("options"),
                   .source = json.at("source"),
                   .settings = read_launch(json.at("settings")).build,
                   .notes = json.at("notes"),
                   .other_devices = json.at("other_devices")};
  for (const Json& kernel : json.at("kernels"))
    facts.kernels.push_back(read_kernel(kernel));
  for (const Json& words : json.at("launches"))
    facts.launches.push_back(read_launch(words));
  return facts;
}

std::string sha256_of(const fs::path& file) {
  constexpr std::size_t digits = 64;
  const ProcessResult result = run_process({.words = {"sha256sum", "--zero", fs::absolute(file)}});
  if (!result.ok() || result.out.size() < digits)
    throw Error(file.string() + ": sha256sum " + result.describe() + ": " + result.err);
  return result.out.substr(0, digits);
}

} // namespace cldbg
