#include "lib/opencl/launch/piglit.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/launch/numbers.hpp"
#include "lib/opencl/launch/piglit_argument.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

constexpr unsigned newest_language = 30;

// Keys for what only piglit's own tester can do.
constexpr std::string_view refused_keys[] = {"program_source", "program_binary",
                                             "program_binary_file"};

class HeaderReader {
public:
  explicit HeaderReader(const std::string& file) : file_(file) {
    config_.launch.title = file.substr(file.rfind('/') + 1);
    config_.launch.is_piglit_test = true;
    config_.launch.global = {1};
    config_.launch.requirements = {.most_language = newest_language, .local_size_fits = true};
  }

  void read_line(std::string_view line, std::size_t number) {
    try {
      if (line == "[test]") {
        tests_.push_back(config_);
        tests_.back().launch.line = number;
        tests_.back().launch.title = fmt::format("test {}", tests_.size());
      } else if (line == "[config]" && !has_config_ && tests_.empty()) {
        config_.launch.line = number;
        has_config_ = true;
      } else if (const auto colon = line.find(':'); colon == line.npos) {
        throw Error(
            fmt::format("'{}' is not KEY: VALUE, [test], or a first [config]", excerpt(line)));
      } else if (!has_config_ && tests_.empty()) {
        throw Error("[config] must come first");
      } else {
        read_setting(std::string(trim(line.substr(0, colon))),
                     std::string(trim(line.substr(colon + 1))));
      }
    } catch (const Error& failure) {
      throw error_at(file_, number, failure.what());
    }
  }

  PiglitHeader finish() {
    if (tests_.empty()) {
      tests_.push_back(config_);
      tests_[0].launch.only_builds = true;
    }
    for (auto& test : tests_)
      header_.tests.push_back(completed(std::move(test)));
    return std::move(header_);
  }

private:
  struct Section {
    Launch launch;
    std::size_t dimensions = 1;
    std::vector<Assignment> outputs; // Blank buffers, for the results that have no arg_in.
  };

  Launch completed(Section test) const {
    Launch& launch = test.launch;
    for (Sizes* sizes : {&launch.global, &launch.local, &launch.offset}) {
      if (!sizes->empty())
        sizes->resize(test.dimensions);
      if (sizes != &launch.offset && std::ranges::count(*sizes, 0) > 0)
        throw error_at(
            file_, launch.line,
            fmt::format("global_size and local_size need {} sizes above 0", test.dimensions));
    }
    launch.arguments.insert(launch.arguments.begin(), test.outputs.begin(), test.outputs.end());
    return std::move(launch);
  }

  static Sizes read_sizes(const std::string& key, const std::string& value) {
    Sizes sizes;
    for (const auto word : piglit_words(value))
      sizes.push_back(parse_count(word, 0, key));
    if (sizes.empty() || sizes.size() > 3)
      throw Error(key + " takes one to three sizes");
    return sizes;
  }

  void read_setting(const std::string& key, const std::string& value) {
    Section& section = tests_.empty() ? config_ : tests_.back();
    Launch& launch = section.launch;
    if (key == "name" && !value.empty()) {
      launch.title = value;
    } else if (key == "kernel_name") {
      launch.kernel = value;
    } else if (key == "expect_test_fail") {
      launch.check_must_fail = parse_piglit_truth(value);
    } else if (key == "dimensions") {
      section.dimensions = parse_count(value, 1, key);
      if (section.dimensions > 3)
        throw Error("there are at most 3 dimensions");
    } else if (key == "global_size") {
      launch.global = read_sizes(key, value);
    } else if (key == "local_size") {
      launch.local = value == "NULL" || value == "null" ? Sizes{} : read_sizes(key, value);
    } else if (key == "global_offset") {
      launch.offset = value == "NULL" || value == "null" ? Sizes{} : read_sizes(key, value);
    } else if (tests_.empty()) {
      read_config_setting(key, value);
    } else if (key == "arg_in") {
      launch.arguments.push_back(piglit_input(value));
    } else if (key == "arg_out") {
      const auto [blank, expectation] = piglit_output(value);
      section.outputs.push_back(blank);
      launch.expectations.push_back(expectation);
    } else {
      throw Error(fmt::format("'{}' is not a key of [test]", excerpt(key)));
    }
  }

  void read_config_setting(const std::string& key, const std::string& value) {
    Requirements& needs = config_.launch.requirements;
    const auto words = piglit_words(value);
    if (key == "build_options")
      config_.launch.build.options = value;
    else if (key == "expect_build_fail")
      config_.launch.build_must_fail = parse_piglit_truth(value);
    else if (key == "program_source_file")
      header_.source_file = value;
    else if (key == "clc_version_min")
      needs.least_language = std::min<std::size_t>(parse_count(value, 0, key), 999);
    else if (key == "clc_version_max")
      needs.most_language = std::min<std::size_t>(parse_count(value, 10, key), newest_language);
    else if (key == "device_regex")
      needs.device_pattern = value;
    else if (key == "platform_regex")
      needs.platform_pattern = value;
    else if (key == "require_device_extensions")
      needs.device_extensions.assign(words.begin(), words.end());
    else if (key == "require_platform_extensions")
      needs.platform_extensions.assign(words.begin(), words.end());
    else if (key == "need_image_support")
      needs.images = parse_piglit_truth(value);
    else if (std::ranges::count(refused_keys, key) > 0)
      throw Error(key + " cannot be used; name a source with program_source_file");
    else
      throw Error(fmt::format("'{}' is not a key of [config]", excerpt(key)));
  }

  const std::string& file_;
  PiglitHeader header_;
  Section config_;
  bool has_config_ = false;
  std::vector<Section> tests_;
};

std::string_view without_comment(std::string_view line) {
  return trim(line.substr(0, line.find('#')));
}

// Documentation comments start with /*! too.
bool has_section(std::string_view comment) {
  return std::ranges::any_of(split(comment, '\n'), [](std::string_view line) {
    return without_comment(line) == "[config]" || without_comment(line) == "[test]";
  });
}

} // namespace

PiglitHeader parse_piglit_header(std::string_view text, const std::string& file,
                                 std::size_t first_line) {
  HeaderReader reader(file);
  const auto lines = split(text, '\n');
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::size_t number = first_line + at;
    std::string line(without_comment(lines[at]));
    while (line.ends_with('\\')) {
      line.back() = ' ';
      if (++at < lines.size())
        line += without_comment(lines[at]);
    }
    if (!trim(line).empty())
      reader.read_line(trim(line), number);
  }
  return reader.finish();
}

std::optional<PiglitHeader> find_piglit_header(std::string_view source, const std::string& file) {
  for (std::size_t start = 0; (start = source.find("/*!", start)) != source.npos;) {
    const std::size_t end = source.find("*/", start + 3);
    const auto comment = source.substr(start + 3, end == source.npos ? end : end - start - 3);
    const auto text = comment.substr(0, comment.size() - comment.ends_with('!'));
    if (has_section(text)) {
      const std::size_t line = 1 + std::ranges::count(source.substr(0, start), '\n');
      if (end == source.npos || text == comment)
        throw error_at(file, line, "the header does not end with !*/");
      return parse_piglit_header(text, file, line);
    }
    start = end;
  }
  return std::nullopt;
}

BuildSettings with_language_version(const Launch& launch, unsigned device_language) {
  BuildSettings settings = launch.build;
  const unsigned version = std::min(launch.requirements.most_language, device_language);
  if (version > 10 && settings.options.find("-cl-std") == std::string::npos)
    settings.options += fmt::format(" -cl-std=CL{}.{}", version / 10, version % 10);
  return settings;
}

} // namespace cldbg
