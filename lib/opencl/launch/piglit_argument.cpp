#include "lib/opencl/launch/piglit_argument.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/opencl/launch/images.hpp"
#include "lib/opencl/launch/numbers.hpp"

#include <algorithm>
#include <cerrno>
#include <fmt/core.h>
#include <span>

namespace cldbg {
namespace {

using Words = std::span<const std::string_view>;

bool is_word(std::string_view word, std::string_view lower_case) {
  return std::ranges::equal(word, lower_case, {},
                            [](unsigned char letter) { return std::tolower(letter); });
}

std::string_view take(Words& words, const char* what) {
  if (words.empty())
    throw Error(fmt::format("{} is missing", what));
  const auto word = words[0];
  words = words.subspan(1);
  return word;
}

// Removes and returns the words from the first that starts with PREFIX.
Words take_tail(Words& words, std::string_view prefix) {
  const auto start =
      std::ranges::find_if(words, [&](auto word) { return word.starts_with(prefix); });
  const Words tail(start, words.end());
  words = {words.begin(), start};
  return tail;
}

// piglit reads numbers as C does, and lets them wrap or overflow into the type.
std::string respell_number(Scalar scalar, std::string_view word) {
  const std::string text(is_word(word, "-nan") ? "nan" : word);
  char* stop = nullptr;
  char bytes[8];
  errno = 0;
  with_type(scalar, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>)
      store(bytes, static_cast<T>(std::strtoull(text.c_str(), &stop, 0)));
    else
      store(bytes, static_cast<T>(std::strtod(text.c_str(), &stop)));
  });
  if (stop != text.data() + text.size() || (errno == ERANGE && !is_floating(scalar)))
    throw Error(fmt::format("'{}' is no {}", excerpt(word), name_of(scalar)));
  return format_scalar(scalar, bytes);
}

std::string respell_list(const ElementType& type, Words words) {
  std::string list;
  for (const auto word : words)
    list += (list.empty() ? "" : ",") + respell_number(type.leaves[0].scalar, word);
  return list;
}

std::string respell_data(const ElementType& type, std::size_t count, Words words) {
  const std::size_t width = type.leaves.size();
  const std::string prefix = "as:" + type.name + ":";
  if (words.size() == 1 && is_word(words[0], "null"))
    return fmt::format("{}local:{}", prefix, count);
  if (words.size() == 1 && is_word(words[0], "random"))
    return fmt::format("{}random:{}", prefix, count);
  if (words.size() > 1 && is_word(words[0], "repeat")) {
    // fill: repeats whole elements, and piglit scalars.
    const std::string pattern = respell_list(type, words.subspan(1));
    std::string elements = pattern;
    for (std::size_t length = words.size() - 1; length % width != 0; length += words.size() - 1)
      elements += "," + pattern;
    return fmt::format("{}fill:{}:{}", prefix, count, elements);
  }
  if (words.size() != checked_product(count, width, "the length"))
    throw Error(fmt::format("{} {} take {} numbers, not {}", count, type.name, count * width,
                            words.size()));
  return prefix + respell_list(type, words);
}

// To piglit the two zeros are always equal, which here takes a tolerance of 0.
std::string respell_tolerance(Words words) {
  if (words.empty())
    return "ulp:0:";
  if (words.size() == 3 && words[2] == "ulp")
    return fmt::format("ulp:{}:", parse_count(words[1], 0, "tolerance"));
  if (words.size() != 2 || words[0] != "tolerance")
    throw Error("a tolerance is 'tolerance X' or 'tolerance N ulp'");
  return fmt::format("tolerance:{}:",
                     parse_distance(respell_number(Scalar::f64, words[1]), "tolerance"));
}

// KEY VALUE pairs, all of which must be there.
std::vector<std::string_view> read_properties(Words words,
                                              std::initializer_list<const char*> keys) {
  std::vector<std::string_view> values;
  for (const char* key : keys) {
    Words rest(std::ranges::find(words, key), words.end());
    take(rest, key);
    values.push_back(take(rest, "the last value"));
  }
  if (words.size() != 2 * keys.size())
    throw Error(fmt::format("there must be {} properties, each with one value", keys.size()));
  return values;
}

std::string respell_sampler(Words words) {
  const auto values =
      read_properties(words, {"normalized_coords", "addressing_mode", "filter_mode"});
  SamplerSettings sampler = parse_sampler(fmt::format("sampler:{}:{}", values[1], values[2]));
  sampler.normalized = parse_piglit_truth(values[0]);
  return format_sampler(sampler);
}

struct Respelt {
  std::string index;
  std::string shape; // An image's prefix.
  std::string data;
  std::string blank; // Empty for what cannot be a result.
  std::string tolerance;
};

Respelt respell(std::string_view text) {
  const auto all_words = piglit_words(text);
  Words words = all_words;
  Respelt result{std::to_string(parse_count(take(words, "the index"), 0, "the index"))};
  const auto kind = take(words, "the type");
  if (kind == "sampler") {
    result.data = respell_sampler(words);
    return result;
  }
  if (kind != "buffer" && kind != "image") {
    result.data = respell_data(builtin_element(kind), 1, words);
    return result;
  }

  auto type_name = take(words, "the type");
  Words tolerance = take_tail(words, "tolerance");
  std::size_t count = 0;
  if (kind == "image") {
    Words properties = take_tail(tolerance, "image_");
    if (properties.empty())
      properties = take_tail(words, "image_");
    const auto values =
        read_properties(properties, {"image_type", "image_width", "image_height",
                                     "image_channel_order", "image_channel_data_type"});
    if (values[0] != "2d")
      throw Error("image_type must be 2d");
    count = checked_product(parse_count(values[1], 1, "image_width"),
                            parse_count(values[2], 1, "image_height"), "the image");
    result.shape = fmt::format("image:{}x{}:{}:{}:", values[1], values[2], values[3], values[4]);
  } else {
    const auto bracket = type_name.find('[');
    if (bracket == type_name.npos || !type_name.ends_with(']'))
      throw Error(fmt::format("'{}' is not TYPE[LENGTH]", excerpt(type_name)));
    count =
        parse_count(type_name.substr(bracket + 1, type_name.size() - bracket - 2), 1, "the length");
    type_name = type_name.substr(0, bracket);
  }
  const ElementType type = builtin_element(type_name);
  result.data = respell_data(type, count, words);
  result.blank = fmt::format("as:{}:zeros:{}", type.name, count);
  result.tolerance = respell_tolerance(tolerance);
  return result;
}

} // namespace

std::vector<std::string_view> piglit_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t start; (start = text.find_first_not_of(" \t")) != text.npos;) {
    words.push_back(text.substr(start, text.find_first_of(" \t", start) - start));
    text.remove_prefix(start + words.back().size());
  }
  return words;
}

bool parse_piglit_truth(std::string_view word) {
  if (word == "1" || is_word(word, "true"))
    return true;
  if (word == "0" || is_word(word, "false"))
    return false;
  throw Error(fmt::format("'{}' is not true or false", excerpt(word)));
}

Assignment piglit_input(std::string_view text) {
  const Respelt value = respell(text);
  return {value.index, value.shape + value.data};
}

PiglitOutput piglit_output(std::string_view text) {
  const Respelt value = respell(text);
  if (value.blank.empty())
    throw Error("arg_out must be a buffer or an image");
  return {{value.index, value.shape + value.blank}, {value.index, value.tolerance + value.data}};
}

} // namespace cldbg
