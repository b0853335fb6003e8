// What view.cpp and cldbg-inspect tell each other. Only the former can call the runtime, so the
// latter may end with a question; it is then run again, with the answer added to its request.
#pragma once

#include "lib/opencl/source/view.hpp"

#include <optional>

namespace cldbg {

struct Reply {
  Question question;
  std::string answer;
};

struct InspectRequest {
  std::vector<Compilation> units;
  Emitter emitter;
  std::string compiler;     // Its identity.
  std::string cache_folder; // Empty for none.
  std::vector<Reply> replies;
};

// One of the three.
struct InspectResult {
  std::string failure;
  std::optional<Question> question;
  SourceView view;
};

// CBOR, as a source and a path need not be UTF-8.
std::string encode(const InspectRequest& request);
std::string encode(const InspectResult& result);
InspectRequest decode_request(std::string_view bytes);
InspectResult decode_result(std::string_view bytes);

} // namespace cldbg
