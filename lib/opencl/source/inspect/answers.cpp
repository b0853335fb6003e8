#include "lib/opencl/source/inspect/answers.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/source/build_options.hpp"

#include <algorithm>

namespace cldbg {
namespace {

// An answer, and a file in the cache, has a line "NAME=(EXPANSION)" for each macro, and this last.
constexpr std::string_view closing_line = "end of answers, version 1\n";
// A cached file also has a line "NAME" for the others. It starts anew past this many.
constexpr std::size_t max_cached_names = 20'000;

constexpr const char* address_bits_name = "__cldbg_address_bits";
// What libclang must know to parse any program.
const Names always_asked = {address_bits_name, "__OPENCL_C_VERSION__", "__OPENCL_CPP_VERSION__",
                            "cl_khr_fp64", "__opencl_c_generic_address_space"};

// Of the preprocessor's own names, some cannot be tested and the others change within a program.
bool can_be_asked(const std::string& name) {
  static const Names own = {"defined",
                            "_Pragma",
                            "__VA_ARGS__",
                            "__VA_OPT__",
                            "__LINE__",
                            "__FILE__",
                            "__DATE__",
                            "__TIME__",
                            "__TIMESTAMP__",
                            "__COUNTER__",
                            "__BASE_FILE__",
                            "__FILE_NAME__",
                            "__INCLUDE_LEVEL__",
                            "__building_module",
                            "and",
                            "and_eq",
                            "bitand",
                            "bitor",
                            "compl",
                            "not",
                            "not_eq",
                            "or",
                            "or_eq",
                            "xor",
                            "xor_eq"};
  return !own.contains(name) && !name.starts_with("__has_") && !name.starts_with("__is_");
}

constexpr std::string_view asking = "// Asks about";

std::string probe_lines(const std::string& name) {
  if (name == address_bits_name)
    return "";
  for (const std::string test : compiler_operators)
    if (const std::string prefix = operator_question(test); name.starts_with(prefix))
      return "#ifdef " + test + "\n#if " + test + "(" + name.substr(prefix.size()) + ")\n\"" +
             name + "=(1)\\n\"\n#else\n\"" + name + "=(0)\\n\"\n#endif\n#endif\n";
  return "#ifdef " + name + "\n\"" + name + "=\" __cldbg_expand(" + name + ") \"\\n\"\n#endif\n";
}

// It is OpenCL C 1.1, and has no name that the user's options could have defined.
std::string probe_for(const Names& names) {
  std::string heading(asking);
  std::string lines;
  for (const std::string& name : names) {
    heading += " " + name;
    lines += probe_lines(name);
  }
  return heading + R"(
#pragma clang diagnostic ignored "-Weverything"
#define __cldbg_quote(__cldbg_text) #__cldbg_text
#define __cldbg_expand(__cldbg_name) __cldbg_quote((__cldbg_name))
__constant char __cldbg_answers[] = ")" +
         address_bits_name + "=(64)\\n\"\n" + lines + "\"" + std::string(trim(closing_line)) +
         R"(\n";
__kernel void )" +
         probe_kernel + R"((__global char* __cldbg_out) {
  for (int __cldbg_at = 0; __cldbg_at < sizeof __cldbg_answers; ++__cldbg_at)
    if (__cldbg_at < )" +
         std::to_string(probe_bytes) + R"()
      __cldbg_out[__cldbg_at] = __cldbg_answers[__cldbg_at];
  __cldbg_out[sizeof "__cldbg_address_bits="] = '0' + sizeof(size_t) * 8 / 10;
  __cldbg_out[sizeof "__cldbg_address_bits=("] = '0' + sizeof(size_t) * 8 % 10;
}
)";
}

std::vector<std::string_view> names_in_probe(std::string_view probe) {
  return split(trim(probe.substr(0, probe.find('\n')).substr(asking.size())), ' ');
}

// Empty without a cache.
fs::path cached_file(const InspectRequest& request, const std::string& kind,
                     const std::string& key) {
  if (request.cache_folder.empty())
    return {};
  const std::size_t hash = std::hash<std::string>{}(request.compiler + '\0' + key);
  return fs::path(request.cache_folder) / (kind + "-" + std::to_string(hash));
}

// A cache that cannot be read or written only costs time.
std::string read_cached(const fs::path& file) {
  try {
    const std::string text = file.empty() ? "" : read_bytes(file, max_text_bytes);
    return text.ends_with(closing_line) ? text : "";
  } catch (const Error&) {
    return "";
  }
}

void write_cached(const fs::path& file, const std::string& text) {
  try {
    if (!file.empty())
      write_file(file, text + std::string(closing_line));
  } catch (const Error&) {
  }
}

// "300" for "-cl-std=CL3.0", and for options that name no version.
std::string version_in(const std::string& options) {
  constexpr std::string_view option = "-cl-std=CL";
  std::string version = "300";
  for (const std::string& word : split_options(options))
    if (word.starts_with(option) && word.size() == option.size() + 3 &&
        word[option.size() + 1] == '.')
      version = {word[option.size()], word.back(), '0'};
  return version;
}

} // namespace

std::string operator_question(const std::string& name) {
  return "__cldbg" + name + "_";
}

RuntimeMacros::RuntimeMacros(const InspectRequest& request, std::string options)
    : options_(std::move(options)), has_runtime_(!request.compiler.empty()) {
  if (!has_runtime_) {
    defined_ = {{"__OPENCL_C_VERSION__", version_in(options_)}, {"cl_khr_fp64", "1"}};
    return;
  }
  const fs::path file = cached_file(request, "macros", options_);
  absorb(read_cached(file));
  bool has_news = false;
  for (const auto& [question, answer] : request.replies) {
    if (!question.is_probe || question.options != options_)
      continue;
    if (!answer.ends_with(closing_line))
      throw Error("the runtime's answer about its macros is incomplete");
    for (const std::string_view name : names_in_probe(question.text))
      has_news |= asked_.emplace(name).second;
    absorb(answer);
  }
  if (has_news)
    write_cached(file, asked_.size() > max_cached_names ? "" : stored());
}

void RuntimeMacros::absorb(std::string_view answer) {
  for (const std::string_view line : split(answer, '\n')) {
    if (line.empty() || line == trim(closing_line))
      continue;
    const std::size_t equals = line.find("=(");
    const std::string& name = *asked_.emplace(line.substr(0, equals)).first;
    if (equals != line.npos)
      defined_[name] = trim(line.substr(equals + 2, line.size() - equals - 3));
  }
}

std::string RuntimeMacros::stored() const {
  std::string text;
  for (const std::string& name : asked_)
    text += name + (defines(name) ? "=(" + defined_.at(name) + ")\n" : "\n");
  return text;
}

void RuntimeMacros::require(const Names& names) const {
  Names open;
  for (const Names* wanted : {&always_asked, &names})
    for (const std::string& name : *wanted)
      if (!asked_.contains(name) && can_be_asked(name))
        open.insert(name);
  if (has_runtime_ && !open.empty())
    throw Unanswered({true, probe_for(open), options_});
}

bool RuntimeMacros::renames(const std::string& name) const {
  const auto found = defined_.find(name);
  if (found == defined_.end())
    return false;
  const std::string& other = found->second;
  return other.starts_with('_') && other.ends_with("_" + name) &&
         std::ranges::all_of(other, [](unsigned char it) { return it == '_' || std::isalnum(it); });
}

std::string RuntimeMacros::language() const {
  if (const auto version = defined_.find("__OPENCL_CPP_VERSION__"); version != defined_.end())
    return version->second == "100" ? "CLC++" : "CLC++2021";
  // OpenCL C 1.1 and older lack this macro.
  const auto version = defined_.find("__OPENCL_C_VERSION__");
  if (version == defined_.end() || version->second.size() != 3)
    return "CL1.1";
  return {'C', 'L', version->second[0], '.', version->second[1]};
}

unsigned RuntimeMacros::address_bits() const {
  const auto bits = defined_.find(address_bits_name);
  return bits != defined_.end() && bits->second == "32" ? 32 : 64;
}

std::string compile_error(const InspectRequest& request, const Question& question,
                          std::string_view meaning) {
  const fs::path file = cached_file(
      request, "compiles", question.options + '\0' + question.text + '\0' + std::string(meaning));
  if (!read_cached(file).empty())
    return "";
  for (const Reply& reply : request.replies) {
    if (reply.question.text != question.text || reply.question.options != question.options)
      continue;
    if (reply.answer.empty())
      write_cached(file, "");
    return reply.answer;
  }
  throw Unanswered(question);
}

} // namespace cldbg
