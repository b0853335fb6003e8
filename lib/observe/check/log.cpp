#include "lib/observe/check/log.hpp"

#include "lib/base/support/text.hpp"

#include <cstdio>
#include <nlohmann/json.hpp>

namespace cldbg::checks {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fork, kernel, start, last_line, has_return)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, clang, continued_lines, forks, misjudged_builtin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoggedLaunch, kernel, number, global, local, offset, words,
                                   layout)

namespace {

constexpr std::string_view announcement_start = "cldbg launches ";

// The three numbers after LABEL, as in "Global(3,0,0)".
std::optional<Id> id_after(std::string_view label, std::string_view line) {
  const std::size_t at = line.find(label);
  if (at == line.npos)
    return std::nullopt;
  Id id = {};
  const std::string rest(line.substr(at + label.size()));
  // NOLINTNEXTLINE(cert-err34-c): Oclgrind has printed these from the same type.
  if (std::sscanf(rest.c_str(), " (%zu,%zu,%zu)", id.data(), &id[1], &id[2]) != 3)
    return std::nullopt;
  return id;
}

// "At line 4 (column 10) of /a/k.cl:". The excerpt after it is from another line.
SourceLine place_in(std::string_view line) {
  const std::string_view name = line.substr(line.find(") of ") + std::string_view(") of ").size());
  return {std::string(name.substr(0, name.size() - 1)),
          std::stoul(std::string(line.substr(line.find_first_of("0123456789"))))};
}

void add_detail(Message& message, std::string_view line) {
  const auto starts = [line](std::string_view start) { return line.starts_with(start); };
  if (starts("Entity:") || starts("First entity:") || starts("Second entity:") ||
      starts("Work-item:") || starts("Previous work-items"))
    message.parties.push_back({id_after("Global", line)});
  else if (starts("Only "))
    message.parties.emplace_back();
  else if (starts("At line ") && line.ends_with(':') && !message.parties.empty())
    message.parties.back().place = place_in(line);
  else if (!message.parties.empty() && message.parties.back().instruction.empty())
    message.parties.back().instruction = line;
}

} // namespace

Layout layout_from_json(std::string_view text) {
  return nlohmann::json::parse(text).get<Layout>();
}

std::string announcement_of(const LoggedLaunch& launch, std::string_view layout_json) {
  nlohmann::json fields = launch;
  fields["layout"] = nlohmann::json::parse(layout_json);
  return std::string(announcement_start) + fields.dump();
}

Log read_log(std::string_view text) {
  Log log;
  std::vector<std::string_view> lines = split(text, '\n');
  lines.pop_back(); // Empty, or cut short by the runner's end.
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view line = lines[at];
    const std::string_view next = at + 1 < lines.size() ? lines[at + 1] : "";
    if (line.starts_with(announcement_start)) {
      log.launches.push_back(nlohmann::json::parse(line.substr(announcement_start.size())));
    } else if (line.starts_with("OCLGRIND FATAL ERROR")) {
      if (log.fatal_error.empty())
        log.fatal_error = trim(next);
      ++at;
    } else if (!log.launches.empty() && next.starts_with("\tKernel:")) {
      Message& message = log.launches.back().messages.emplace_back(Message{std::string(line)});
      while (at + 1 < lines.size() && (lines[at + 1].empty() || lines[at + 1].starts_with('\t')))
        add_detail(message, trim(lines[++at]));
      if (message.parties.empty())
        log.launches.back().messages.pop_back();
    }
  }
  return log;
}

} // namespace cldbg::checks
