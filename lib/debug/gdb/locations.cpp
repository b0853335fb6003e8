// The part of cldbg-evaluator.so through which core/locations.py reaches recording::Stops. Each
// answer is a record of lib/base/support/records.hpp, and lasts until the next call.
#include "lib/base/support/records.hpp"
#include "lib/observe/recording/stops.hpp"

namespace {

using namespace cldbg::recording;

const char* answer(const std::vector<std::string>& fields) {
  static std::string text;
  text = cldbg::format_record(fields);
  return text.c_str();
}

} // namespace

#pragma GCC visibility push(default)

extern "C" const char* cldbg_split_condition(const char* text) {
  const auto [place, condition] = split_condition(text);
  return answer({place, condition});
}

extern "C" const char* cldbg_read_linespec(const char* text) {
  const Linespec linespec = read_linespec(text);
  return answer({linespec.file, linespec.function, std::to_string(linespec.line)});
}

extern "C" const char* cldbg_names_file(const char* file, const char* path) {
  return answer({Linespec{file}.names_file(path) ? "yes" : "no"});
}

#pragma GCC visibility pop
