#include "lib/opencl/source/exchange.hpp"

#include <nlohmann/json.hpp>

namespace cldbg {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Origin, text_line, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Compilation, text, options, headers, origins, header_origins)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Question, is_probe, text, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Emitter, name, settings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, question, answer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InspectRequest, units, emitter, compiler, cache_folder, replies)

namespace {

std::string to_bytes(const json& value) {
  std::string bytes;
  json::to_cbor(value, bytes);
  return bytes;
}

} // namespace

std::string encode(const InspectRequest& request) {
  return to_bytes(request);
}

std::string encode(const InspectResult& result) {
  json fields = {{"failure", result.failure},
                 {"text", result.view.text},
                 {"index", result.view.index},
                 {"info", source_info_to_json(result.view.info)},
                 {"included", result.view.included}};
  if (result.question)
    fields["question"] = *result.question;
  return to_bytes(fields);
}

InspectRequest decode_request(std::string_view bytes) {
  return json::from_cbor(bytes).get<InspectRequest>();
}

InspectResult decode_result(std::string_view bytes) {
  const json fields = json::from_cbor(bytes);
  InspectResult result = {.failure = fields.at("failure"),
                          .view = {fields.at("text"), fields.at("index"),
                                   source_info_from_json(fields.at("info").get<std::string>()),
                                   fields.at("included")}};
  if (fields.contains("question"))
    result.question = fields["question"].get<Question>();
  return result;
}

} // namespace cldbg
