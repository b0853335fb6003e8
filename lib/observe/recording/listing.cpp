#include "lib/observe/recording/listing.hpp"

#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/observe/recording/value_text.hpp"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <utility>

namespace cldbg::recording {
namespace {

constexpr std::size_t source_width = 56;
constexpr std::size_t longest_source = 160;

class Lister {
public:
  Lister(const Recording& recording, std::size_t work_item, const PrintLine& print)
      : program_(recording.program), playback_(recording, work_item), print_(print) {
    if (work_item == recording.chosen)
      chosen_event_ = recording.chosen_event;
    for (const File& file : program_.files)
      lines_.push_back(split(file.text, '\n'));
  }

  void list() {
    while (playback_.next())
      add(playback_.event());
    end_row();
    if (const auto left_out = playback_.history().events_left_out)
      print_(fmt::format("({} left out)", counted(left_out, "further event")));
    else if (playback_.history().is_stopped)
      print_("(stopped here, because of a fault)");
  }

private:
  struct Row {
    const Site* site; // The last one that it shows.
    std::size_t depth;
    std::string changes;
    bool is_chosen = false;
  };

  void add(const Event& event) {
    switch (event.kind) {
    case Event::Kind::reach:
    case Event::Kind::enter:
      reach(program_.sites[event.id]);
      return follow_chosen();
    case Event::Kind::leave:
      if (event.size > 0)
        note("returns " + value_of(event));
      return;
    case Event::Kind::call:
    case Event::Kind::barrier:
    case Event::Kind::address:
      return;
    case Event::Kind::invalid_read:
      return note("an invalid read");
    case Event::Kind::invalid_write:
      return note("an invalid write");
    case Event::Kind::failed_exchange:
      return note(format_target(program_, event) + " stays " + value_of(event) +
                  " (the exchange fails)");
    case Event::Kind::gap:
      end_row();
      row_.reset();
      return print_(fmt::format("({} left out)", counted(event.offset, "event")));
    default:
      if (event.size > 0)
        note(format_target(program_, event) + " = " + value_of(event) + remark_on(event));
    }
  }

  std::string value_of(const Event& event, std::size_t offset = 0) const {
    const Value data = data_of(playback_.history(), event);
    return format_value(playback_, event.type, data.part(offset, event.changed_size()));
  }

  std::string remark_on(const Event& event) const {
    switch (event.kind) {
    case Event::Kind::atomic:
      return " (atomically, from " + value_of(event, event.changed_size()) + ")";
    case Event::Kind::async_copy:
      return " (for the group)";
    case Event::Kind::stray_write:
      return " (out of bounds)";
    default:
      return "";
    }
  }

  // A line has one row for each pass through it.
  void reach(const Site& site) {
    const std::size_t depth = playback_.frames().size();
    sites_.resize(depth);
    sites_.back() = &site;
    if (row_ && row_->depth == depth && row_->site->place.file == site.place.file &&
        row_->site->place.line == site.place.line &&
        (site.place.offset > row_->site->place.offset ||
         row_->site->kind == Site::Kind::loop_step)) {
      row_->site = &site;
      return;
    }
    end_row();
    row_ = {&site, depth};
  }

  // The chosen statement has a further row after each call that it makes.
  void follow_chosen() {
    if (playback_.position() - 1 == chosen_event_) {
      chosen_depth_ = row_->depth;
      row_->is_chosen = true;
    } else if (row_->depth <= chosen_depth_) {
      chosen_depth_ = 0;
    }
  }

  void note(const std::string& change) {
    if (!row_ || row_->depth != playback_.frames().size()) { // A call has returned.
      reach(*sites_[playback_.frames().size() - 1]);
      row_->is_chosen = row_->depth == chosen_depth_;
    }
    row_->changes += (row_->changes.empty() ? "" : ", ") + change;
  }

  void end_row() {
    if (!row_)
      return;
    const Place& place = row_->site->place;
    if (std::exchange(file_, place.file) != place.file)
      print_(printable(file_name(program_, place.file)) + ":");
    std::string source;
    for (std::size_t depth = 1; depth < row_->depth; ++depth)
      source += "| ";
    source += source_line(lines_[place.file], place.line);
    if (!row_->changes.empty())
      source = fmt::format("{:<{}} => {}", printable(source), source_width, row_->changes);
    print_(fmt::format("{}{:>4}  {}", row_->is_chosen ? '>' : ' ', place.line, printable(source)));
  }

  const Program& program_;
  Playback playback_;
  const PrintLine& print_;
  std::vector<std::vector<std::string_view>> lines_; // Of each file.
  std::vector<const Site*> sites_;                   // The last one that each frame has reached.
  std::optional<Row> row_;
  Id file_ = none;
  std::optional<std::uint64_t> chosen_event_;
  std::size_t chosen_depth_ = 0; // While the chosen statement runs.
};

} // namespace

std::string counted(std::uint64_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string file_name(const Program& program, Id file) {
  return std::filesystem::path(program.files[file].name).filename();
}

std::string_view source_line(const std::vector<std::string_view>& lines, std::size_t number) {
  return number - 1 < lines.size() ? trim(lines[number - 1]).substr(0, longest_source) : "";
}

std::string describe_change(const OutputChange& change) {
  const std::string amount =
      change.is_only_rounding ? fmt::format(", by at most {} ULP", change.largest_ulp) : "";
  const char* subject = change.differs_anyway
                            ? "two runs differ even without recording, and this one in"
                            : "recording changed";
  return fmt::format("{} {} of {} of {}{}: {}{}", subject, change.changed,
                     counted(change.elements, "element"), change.name, amount, change.name,
                     change.first);
}

std::string format_place(const Program& program, const Place& place) {
  return fmt::format("{}:{}", file_name(program, place.file), place.line);
}

void list_history(const Recording& recording, std::size_t work_item, const PrintLine& print) {
  Lister(recording, work_item, print).list();
}

void summarize(const Recording& recording, const PrintLine& print) {
  std::uint64_t events = 0, left_out = 0, incomplete = 0, stray = 0, in_gaps = 0;
  bool is_stopped = false;
  for (const History& history : recording.histories) {
    is_stopped |= history.is_stopped;
    for (const Event& event : history.events)
      in_gaps += event.kind == Event::Kind::gap ? event.offset : 0;
    events += history.events.size();
    left_out += history.events_left_out;
    incomplete += history.events_left_out > 0;
    stray += std::ranges::count(history.events, Event::Kind::stray_write, &Event::kind);
  }
  const auto say = [&](const std::string& line) { print(printable(line)); };
  if (!recording.reason.empty())
    say(recording.reason);
  say(fmt::format("Recorded {} of {} on {}, in the group of {} that has work-item {}.",
                  counted(events, "event"), recording.kernel, describe_device(recording.device),
                  format_sizes(recording.group_size),
                  format_sizes(recording.global_id(recording.chosen))));
  const std::string past_limit =
      fmt::format("warning: left out, past the --max-size of {} bytes:", recording.size_limit);
  if (in_gaps > 0)
    say(fmt::format("{} {} on the way to the statement that was found", past_limit,
                    counted(in_gaps, "event")));
  if (left_out > 0)
    say(fmt::format("{} the last {} of {}", past_limit, counted(left_out, "event"),
                    counted(incomplete, "work-item")));
  const bool is_whole_launch =
      recording.group_size == recording.global && left_out + in_gaps == 0 && !is_stopped;
  for (const Region& region : recording.program.regions) {
    if (region.role == Region::Role::argument_memory && region.space != AddressSpace::local &&
        region.first_contents.empty())
      say(fmt::format("{} the first contents of {}", past_limit, region.name));
    if (is_whole_launch && region.address && !region.changed_by_others.empty())
      say(fmt::format("warning: the recorded writes do not explain how {} ends", region.name));
  }
  if (stray > 0)
    say(fmt::format("warning: the group made {} out of bounds", counted(stray, "write")));
  for (const OutputChange& change : recording.output_changes)
    say("warning: " + describe_change(change));
  for (const std::string& warning : recording.warnings)
    say("warning: " + warning);
  if (recording.has_checks)
    say("The launch has a fault, so it ran only with checks, which skip each invalid access.");
  else if (recording.output_changes.empty())
    say("The results are the same as without recording.");
}

} // namespace cldbg::recording
