// Failures::parse: the keys of a file, line by line.

#include "lib/base/support/text.hpp"
#include "lib/harness/known/failures.hpp"
#include "lib/harness/known/words.hpp"

#include <algorithm>
#include <cctype>
#include <fmt/ranges.h>
#include <utility>

namespace cldbg::known {
namespace {

constexpr std::string_view format_name = "cldbg-known-failures";
constexpr std::string_view arrow = " => ";

std::string cause_name(std::string_view text) {
  const bool is_word = std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter >= 0x80 ||
           std::string_view("_./-").find(static_cast<char>(letter)) != std::string_view::npos;
  });
  if (!is_word)
    throw Error("a cause is one word, such as gdb/logical-and");
  return std::string(text);
}

// Reads one file. Its methods throw Error with no place in it.
class Reader {
public:
  explicit Reader(Failures& failures) : failures_(failures) {}

  void read_line(Place place, std::string_view line) {
    place_ = std::move(place);
    if (!std::exchange(has_header_, true))
      return read_header(line);
    key_ = take_span(line, "abcdefghijklmnopqrstuvwxyz-");
    const auto text = line.starts_with(':') ? trim_spaces(line.substr(1)) : "";
    if (key_.empty() || text.empty())
      throw Error("expected 'KEY: TEXT'");
    if (key_ == "list")
      read_list(text);
    else if (key_ == "cause")
      begin_stanza(text);
    else if (stanza_.cause.empty())
      throw Error(fmt::format("'{}' comes before any 'cause'", key_));
    else
      read_in_stanza(text);
  }

private:
  // What the lines since the last "cause:" have said.
  struct Stanza {
    std::string cause;
    std::size_t position = 0; // In Failures::causes.
    std::optional<Owner> owner;
    std::optional<VersionCondition> versions;
    std::optional<std::string> test;
    std::vector<std::string> source;
    bool is_source_used = false; // Another "source:" line then begins a new kernel.
    bool last_try_is_in_c = false;
  };

  static void read_header(std::string_view line) {
    const auto version = line.substr(std::min(line.size(), format_name.size()));
    if (!line.starts_with(format_name) || version == "1" || trim_spaces(version) != "1")
      throw Error(fmt::format("the first line must be '{} 1'", format_name));
  }

  void read_list(std::string_view text) {
    const std::string name(take_span(text, small_letters));
    text = trim_spaces(text);
    if (name.empty() || !text.starts_with('=') || text.size() == 1)
      throw Error("expected 'list: NAME = A,B,...'");
    (*lists_)[name][place_.line] = trim_spaces(text.substr(1));
  }

  void begin_stanza(std::string_view text) {
    stanza_ = {.cause = cause_name(text)};
    const Cause* known = failures_.find_cause(text);
    if (known == nullptr)
      known = &failures_.causes.emplace_back(Cause{stanza_.cause});
    stanza_.cause = known->id;
    stanza_.position = known - failures_.causes.data();
  }

  void read_in_stanza(std::string_view text) {
    if (key_ == "owner")
      read_owner(text);
    else if (key_ == "versions")
      stanza_.versions.emplace(text);
    else if (key_ == "test")
      stanza_.test = text;
    else if (key_ == "check" || key_ == "maybe")
      read_entry(text);
    else if (key_ == "crosscheck")
      failures_.rules.push_back({stanza_.cause, stanza_.owner.value_or(Owner::debugger),
                                 stanza_.versions, std::string(text), place_});
    else if (key_ == "audit")
      failures_.signatures.push_back({stanza_.cause, earlier(stanza_.owner, "owner"),
                                      earlier(stanza_.versions, "versions"), std::string(text),
                                      place_});
    else if (key_ == "fixed")
      failures_.fixes.push_back(
          {stanza_.cause, stanza_.versions.value_or(VersionCondition()), pattern(text)});
    else
      read_description(text);
  }

  static void add_line(std::string& paragraph, std::string_view line) {
    paragraph.append(paragraph.empty() ? "" : " ").append(line);
  }

  void read_description(std::string_view text) {
    if (key_ == "formerly")
      cause().former_ids.push_back(cause_name(text));
    else if (key_ == "kind")
      cause().kind = one_of(text, kinds);
    else if (key_ == "scope")
      cause().is_particular_to_opencl = one_of(text, std::array{"opencl", "general"}) == "opencl";
    else if (key_ == "about")
      add_line(cause().explanation, text);
    else if (key_ == "spec")
      cause().sections.emplace_back(text);
    else if (key_ == "define")
      cause().kernel.definitions.emplace_back(text);
    else if (key_ == "body")
      cause().kernel.body.emplace_back(text);
    else if (key_ == "try")
      read_attempt(text, cause().kernel, cause().attempts);
    else if (key_ == "c-define")
      cause().c_program.definitions.emplace_back(text);
    else if (key_ == "c-body")
      cause().c_program.body.emplace_back(text);
    else if (key_ == "c-try")
      read_attempt(text, cause().c_program, cause().c_attempts);
    else if (key_ == "summary")
      cause().summary = text;
    else if (key_ == "upstream")
      cause().upstream = text;
    else if (key_ == "mend")
      add_line(cause().mend, text);
    else if (key_ == "changes")
      add_line(cause().changes, text);
    else if (key_ == "unloadable")
      read_failed_launch(text);
    else if (key_ == "source")
      read_source_line(text);
    else if (key_ == "audited")
      read_audited_check(text);
    else if (key_ == "right")
      read_right_answer(text);
    else
      throw Error(fmt::format("unknown key '{}'", key_));
  }

  void read_attempt(std::string_view text, const Kernel& program, std::vector<Attempt>& attempts) {
    stanza_.last_try_is_in_c = key_ == "c-try";
    const auto at = text.find(arrow);
    Attempt attempt{.command = std::string(trim_spaces(text.substr(0, at))),
                    .versions = earlier(stanza_.versions, "versions"),
                    .place = place_};
    if (!program.empty())
      attempt.when = Attempt::When::at_stop;
    if (at != text.npos)
      attempt.wrong = pattern(text.substr(at + arrow.size()));
    attempts.push_back(std::move(attempt));
  }

  void read_failed_launch(std::string_view text) {
    if (cause().kernel.empty())
      throw Error("'unloadable' comes before 'body'");
    const auto at = text.find(arrow);
    const bool has_settings = at != text.npos;
    const std::string settings(has_settings ? trim_spaces(text.substr(0, at)) : "");
    for (const auto& word : split_words(settings))
      if (word.starts_with('=') || word.find('=') == word.npos)
        throw Error("expected 'unloadable: [NAME=VALUE... =>] OUTPUT'");
    cause().attempts.push_back(
        {settings, pattern(text.substr(has_settings ? at + arrow.size() : 0)), "the kernel runs",
         earlier(stanza_.versions, "versions"), Attempt::When::at_launch, place_});
  }

  void read_source_line(std::string_view text) {
    if (std::exchange(stanza_.is_source_used, false))
      stanza_.source.clear();
    stanza_.source.emplace_back(text);
  }

  void read_audited_check(std::string_view text) {
    const auto at = text.find(arrow);
    if (at == text.npos)
      throw Error("expected 'audited: CHECK => WRONG ANSWER'");
    const auto check = AuditedCheck::parse(trim_spaces(text.substr(0, at)), stanza_.source);
    stanza_.is_source_used = true;
    stanza_.last_try_is_in_c = false;
    cause().attempts.push_back({.command = check.subject,
                                .wrong = pattern(text.substr(at + arrow.size())),
                                .versions = earlier(stanza_.versions, "versions"),
                                .when = Attempt::When::in_audit,
                                .place = place_,
                                .audited = check});
  }

  void read_right_answer(std::string_view text) {
    auto& attempts =
        std::exchange(stanza_.last_try_is_in_c, false) ? cause().c_attempts : cause().attempts;
    if (attempts.empty())
      throw Error("'right' comes before 'try'");
    attempts.back().right = text;
  }

  void read_owner(std::string_view text) {
    const bool is_debugger = one_of(text, std::array{"debugger", "runtime"}) == "debugger";
    stanza_.owner = is_debugger ? Owner::debugger : Owner::runtime;
    if (!cause().owner)
      cause().owner = stanza_.owner;
  }

  void read_entry(std::string_view text) {
    const Owner owner = earlier(stanza_.owner, "owner");
    const VersionCondition& versions = earlier(stanza_.versions, "versions");
    const std::string& test = earlier(stanza_.test, "test");
    const auto at = text.rfind(arrow);
    if (at == text.npos)
      throw Error(fmt::format("expected '{}: NAME => WRONG ANSWER'", key_));
    failures_.entries.push_back({stanza_.cause, owner, versions, key_ == "check", pattern(test),
                                 pattern(text.substr(0, at)),
                                 pattern(text.substr(at + arrow.size()))});
  }

  Cause& cause() const { return failures_.causes[stanza_.position]; }

  template <typename Words>
  std::string_view one_of(std::string_view text, const Words& words) const {
    if (std::ranges::count(words, text) == 0)
      throw Error(fmt::format("the {} is '{}', not '{}'", key_, fmt::join(words, "' or '"), text));
    return text;
  }

  template <typename Setting>
  const Setting& earlier(const std::optional<Setting>& setting, std::string_view key) const {
    if (!setting)
      throw Error(fmt::format("'{}' comes before '{}'", key_, key));
    return *setting;
  }

  Pattern pattern(std::string_view text) const {
    return {std::string(trim_spaces(text)), place_, lists_};
  }

  Failures& failures_;
  std::shared_ptr<Lists> lists_ = std::make_shared<Lists>();
  bool has_header_ = false;
  Stanza stanza_;
  Place place_;
  std::string_view key_;
};

} // namespace

void Failures::parse(const std::string& file, std::string_view text) {
  Reader reader(*this);
  std::size_t number = 0;
  for (const auto whole_line : split(text, '\n')) {
    ++number;
    const auto line = trim_spaces(whole_line);
    if (line.empty() || line.starts_with('#'))
      continue;
    try {
      reader.read_line({file, number}, line);
    } catch (const Error& error) {
      throw error_at(file, number, error.what());
    }
  }
}

} // namespace cldbg::known
