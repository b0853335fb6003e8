#include "lib/opencl/source/build_options.hpp"

#include <cctype>
#include <map>
#include <utility>

namespace cldbg {
namespace {

std::vector<BuildOption> words_of(std::string_view options) {
  std::vector<BuildOption> words;
  bool quoted = false;
  bool between = true;
  for (std::size_t at = 0; at < options.size(); ++at) {
    if (!quoted && std::isspace(static_cast<unsigned char>(options[at]))) {
      between = true;
      continue;
    }
    if (std::exchange(between, false))
      words.emplace_back();
    words.back().written += options[at];
    if (options.substr(at, 2) == "\\\"") {
      words.back().value += options[++at];
      words.back().written += '"';
    } else if (options[at] == '"') {
      quoted = !quoted;
    } else {
      words.back().value += options[at];
    }
  }
  return words;
}

} // namespace

std::vector<std::string> split_options(std::string_view options) {
  std::vector<std::string> words;
  for (BuildOption& word : words_of(options))
    words.push_back(std::move(word.value));
  return words;
}

std::string quote_option(std::string_view word) {
  std::string text = "\"";
  for (const char letter : word)
    text += letter == '"' ? "\\\"" : std::string(1, letter);
  return text + '"';
}

std::vector<BuildOption> read_build_options(std::string_view options) {
  using Kind = BuildOption::Kind;
  const std::map<std::string, Kind> kinds = {
      {"-D", Kind::define}, {"-U", Kind::undefine}, {"-I", Kind::include_folder}};
  const std::vector<BuildOption> words = words_of(options);
  std::vector<BuildOption> result;
  for (std::size_t at = 0; at < words.size(); ++at) {
    BuildOption& option = result.emplace_back(words[at]);
    const auto kind = kinds.find(option.value.substr(0, 2));
    if (kind == kinds.end())
      continue;
    option.kind = kind->second;
    option.value.erase(0, 2);
    if (option.value.empty() && ++at < words.size()) {
      option.value = words[at].value;
      option.written += " " + words[at].written;
    }
  }
  return result;
}

std::string without_finite_math(const std::string& options) {
  std::string kept;
  bool has_changed = false;
  for (const BuildOption& option : read_build_options(options)) {
    const bool is_fast = option.written == "-cl-fast-relaxed-math";
    const bool assumes = is_fast || option.written == "-cl-finite-math-only";
    has_changed |= assumes;
    kept += is_fast ? " -cl-unsafe-math-optimizations" : assumes ? "" : " " + option.written;
  }
  return has_changed ? kept : options;
}

} // namespace cldbg
