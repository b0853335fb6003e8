#pragma once

#include "lib/base/support/error.hpp"

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace cldbg {

// Command-line options. CLI11 does the work; only parser.cpp includes it, as it is slow to compile.
// NAMES is "-o,--output" for an option, or a bare word for a positional argument. No value is ever
// dropped: an option that holds one value is refused when it comes a second time.
class OptionParser {
public:
  // Called with each value, in the order of the command line. It may throw Error.
  using Handler = std::function<void(const std::string&)>;

  OptionParser(const std::string& program, const std::string& summary);
  ~OptionParser();

  void flag(const std::string& names, bool& target, const std::string& help);
  void option(const std::string& names, const std::string& value_name, Handler handler,
              const std::string& help);
  void option(const std::string& names, const std::string& value_name, std::string& target,
              const std::string& help);
  void repeatable(const std::string& names, const std::string& value_name, Handler handler,
                  const std::string& help);
  // Every value is kept. As a positional argument, it takes all the remaining words.
  void option(const std::string& names, const std::string& value_name,
              std::vector<std::string>& target, const std::string& help);
  void number(const std::string& names, unsigned long long& target, unsigned long long least,
              unsigned long long most, const std::string& help);
  // The ways to call the command, each without the command's name, for --help and for misuse().
  void forms(const std::vector<std::string>& forms);
  // The error for words that fit none of the forms.
  Error misuse(const std::string& cause) const;
  // Shown at the end of --help.
  void examples(const std::string& text);

  // Returns false after printing the help that was asked for. Throws Error on bad words, but only
  // when it has read the others: a command must know its -o even then.
  [[nodiscard]] bool parse(std::vector<std::string> words);

private:
  std::unique_ptr<CLI::App> app_;
  std::string usage_;
  std::exception_ptr first_refusal_;
};

} // namespace cldbg
