#include "lib/base/options/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <optional>

namespace cldbg {

OptionParser::OptionParser(const std::string& program, const std::string& summary)
    : app_(std::make_unique<CLI::App>(summary, program)) {}

OptionParser::~OptionParser() = default;

void OptionParser::flag(const std::string& names, bool& target, const std::string& help) {
  app_->add_flag_callback(
      names, [&target] { target = true; }, help);
}

void OptionParser::repeatable(const std::string& names, const std::string& value_name,
                              Handler handler, const std::string& help) {
  auto on_values = [this, handler = std::move(handler)](const CLI::results_t& values) {
    try {
      std::for_each(values.begin(), values.end(), handler);
    } catch (const Error&) {
      if (!first_refusal_)
        first_refusal_ = std::current_exception();
    }
    return true;
  };
  CLI::Option* added = app_->add_option(names, CLI::callback_t(on_values), help);
  added->type_name(value_name)->take_all();
  if (names.starts_with('-'))
    added->trigger_on_parse();
}

void OptionParser::option(const std::string& names, const std::string& value_name, Handler handler,
                          const std::string& help) {
  auto once = [name = names.substr(names.rfind(',') + 1), handler = std::move(handler),
               first = std::make_shared<std::optional<std::string>>()](const std::string& value) {
    if (*first)
      throw Error(name + " is given twice, as '" + **first + "' and '" + value +
                  "', and takes one value");
    *first = value;
    handler(value);
  };
  repeatable(names, value_name, std::move(once), help);
}

void OptionParser::option(const std::string& names, const std::string& value_name,
                          std::string& target, const std::string& help) {
  option(
      names, value_name, [&target](const std::string& value) { target = value; }, help);
}

void OptionParser::option(const std::string& names, const std::string& value_name,
                          std::vector<std::string>& target, const std::string& help) {
  repeatable(
      names, value_name, [&target](const std::string& value) { target.push_back(value); }, help);
  if (!names.starts_with('-'))
    app_->get_option(names)->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
}

void OptionParser::number(const std::string& names, unsigned long long& target,
                          unsigned long long least, unsigned long long most,
                          const std::string& help) {
  auto read = [=, &target](const std::string& value) {
    const char* end = value.data() + value.size();
    const auto [stop, failure] = std::from_chars(value.data(), end, target);
    if (failure != std::errc() || stop != end || target < least || target > most)
      throw Error(names + ": '" + value + "' is not a whole number from " + std::to_string(least) +
                  " to " + std::to_string(most));
  };
  option(names, "N", read, help);
}

void OptionParser::forms(const std::vector<std::string>& forms) {
  for (const std::string& form : forms)
    usage_ += (usage_.empty() ? "Usage: " : "\n   or: ") + app_->get_name() + " " + form;
}

Error OptionParser::misuse(const std::string& cause) const {
  if (usage_.empty())
    return Error(cause);
  return Error(cause + "\n" + usage_ + "\n'" + app_->get_name() +
               " --help' has the options and examples.");
}

void OptionParser::examples(const std::string& text) {
  app_->footer("Examples:\n" + text);
}

bool OptionParser::parse(std::vector<std::string> words) {
  // CLI11 would take the next word as the value of "--option=".
  for (auto word = words.begin(); word != words.end(); ++word)
    if (word->starts_with("--") && word->find('=') == word->size() - 1) {
      word->pop_back();
      word = words.insert(word + 1, "");
    }
  std::reverse(words.begin(), words.end()); // CLI11 takes them from the back.
  try {
    app_->parse(words);
  } catch (const CLI::CallForHelp&) {
    std::string help = app_->help();
    if (const std::size_t start = help.find("Usage: "); !usage_.empty())
      help.replace(start, help.find('\n', start) - start, usage_);
    std::fputs(help.c_str(), stdout);
    return false;
  } catch (const CLI::ParseError& failure) {
    if (!first_refusal_)
      throw misuse(failure.what());
  }
  if (first_refusal_)
    std::rethrow_exception(first_refusal_);
  return true;
}

} // namespace cldbg
