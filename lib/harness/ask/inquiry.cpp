// lib/harness/dejagnu/inquiry.exp is the other end of the two files that are written and read here.
#include "lib/harness/ask/inquiry.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/records.hpp"
#include "lib/base/support/text.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fmt/core.h>

namespace cldbg::ask {
namespace {

constexpr std::uintmax_t max_replies_bytes = std::uintmax_t{2} << 30;

// The DejaGnu library's names, in the order of the enumerations.
constexpr std::array<const char*, 4> question_kinds = {"value", "type", "address", "command"};
constexpr std::array<std::string_view, 8> answer_kinds = {
    "value", "type", "missing", "optimized out", "outside", "error", "lost", "unasked"};

Test job_in(const fs::path& folder) {
  return {fs::absolute(folder / "stops.inquiry"), "inquiry"};
}

std::string format_flag(bool flag) {
  return flag ? "1" : "0";
}

std::string format_inquiry(const Inquiry& inquiry) {
  std::vector<std::string> run = {"run", inquiry.run.file, std::to_string(inquiry.max_frames),
                                  format_flag(inquiry.runs_to_end),
                                  format_flag(inquiry.watches_one_group)};
  std::ranges::copy(run_words(inquiry.run), std::back_inserter(run));
  std::string text = format_record({"cldbg-inquiry", "1"}) + format_record(run);
  if (!inquiry.work_item.empty())
    text += format_record({"work-item", inquiry.work_item});
  for (const Stop& stop : inquiry.stops) {
    std::vector<std::string> fields = {"stop", stop.file, std::to_string(stop.line),
                                       format_flag(stop.counts_all_hits)};
    for (const std::size_t hit : stop.hits)
      fields.push_back(std::to_string(hit));
    text += format_record(fields);
    if (!stop.function.empty())
      text += format_record({"function", stop.function});
    for (const auto& [kind, words, once] : stop.questions)
      text += format_record({question_kinds.at(static_cast<int>(kind)), words, format_flag(once)});
  }
  return text;
}

Answer::Kind answer_kind(const std::string& name) {
  const auto found = std::ranges::find(answer_kinds, name);
  if (found == answer_kinds.end())
    throw Error(fmt::format("the DejaGnu library gave an answer of the unknown kind '{}'", name));
  return static_cast<Answer::Kind>(found - answer_kinds.begin());
}

void add_reply(std::vector<std::string> fields, const Inquiry& inquiry, Replies& replies) {
  const auto number = [&](std::size_t at) {
    return std::strtoull(fields.at(at).c_str(), nullptr, 10);
  };
  const auto last_visit = [&]() -> Visit& { return replies.visits.at(replies.visits.size() - 1); };
  const std::string& kind = fields.front();
  if (kind == "answer") {
    last_visit().answers.at(number(1)) = {answer_kind(fields.at(2)), std::move(fields.at(3)),
                                          std::move(fields.at(4))};
  } else if (kind == "frame") {
    last_visit().frames.push_back({fields.at(1), fields.at(2), number(3), number(4)});
  } else if (kind == "visit") {
    const std::size_t questions = inquiry.stops.at(number(1)).questions.size();
    replies.visits.push_back({number(1), number(2), {}, std::vector<Answer>(questions)});
  } else if (kind == "address") {
    replies.breakpoints.at(number(1)).addresses.push_back(number(2));
  } else if (kind == "code") {
    replies.code = {fields.at(1), fields.at(2), number(3), fields.at(4), fields.at(5)};
  } else if (kind == "buffer") {
    replies.buffers[fields.at(1)] = number(2);
  } else if (kind == "hits") {
    replies.breakpoints.at(number(1)).hits = number(2);
  }
}

} // namespace

Process prepare_inquiry(const Inquiry& inquiry, const JobSettings& settings,
                        const fs::path& folder) {
  const Test job = job_in(folder);
  Process process = prepare_job(job, settings, folder);
  fs::remove(folder / "replies");
  write_file(job.file, format_inquiry(inquiry));
  return process;
}

Replies collect_replies(const Inquiry& inquiry, const fs::path& folder,
                        const ProcessResult& process) {
  const JobOutcome outcome = collect_job(job_in(folder), folder, process);
  Replies replies{.breakpoints = std::vector<Breakpoint>(inquiry.stops.size()),
                  .versions = outcome.versions,
                  .log = outcome.job.log};
  for (const Result& result : outcome.job.results)
    if (!replies.failure && standing(result.verdict) == Standing::failed)
      replies.failure = result;
  if (!fs::exists(folder / "replies"))
    return replies;

  const std::string text = read_bytes(folder / "replies", max_replies_bytes);
  auto lines = split(text, '\n');
  lines.pop_back(); // It is empty, or the half of a line that a job wrote before it was ended.
  for (const auto line : lines)
    add_reply(parse_record(line), inquiry, replies);
  std::erase_if(replies.visits, [](const Visit& visit) { return visit.frames.empty(); });
  return replies;
}

std::string describe(const Answer& answer) {
  const auto kind = answer_kinds.at(static_cast<int>(answer.kind));
  switch (answer.kind) {
  case Answer::Kind::value:
  case Answer::Kind::type:
    return answer.text;
  case Answer::Kind::outside:
    return "<outside the kernel>";
  case Answer::Kind::error:
  case Answer::Kind::lost:
    return fmt::format("<{}: {}>", kind, answer.text);
  default:
    return fmt::format("<{}>", kind);
  }
}

} // namespace cldbg::ask
