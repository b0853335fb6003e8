#include "lib/verify/audit/lines.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace cldbg::audit {
namespace {

using recording::Event;
using recording::Program;
using recording::Region;
using recording::Site;
using LineKey = std::pair<Id, std::uint32_t>; // A file and a line's number.

constexpr std::uint64_t largest_variable = 16 << 10;
// Each hit costs the debugger time, even one that it passes over. A line with more is visited only
// at its first hits.
constexpr std::size_t most_hits_of_line = 4096;
constexpr std::size_t most_hits_of_group = 50'000;

LineKey key_of(const Site& site) {
  return {site.place.file, site.place.line};
}

// The line's breakpoint may lie inside a block that the line opens, where such a name is ambiguous.
bool is_declared_again_on_line(const Program& program, const Site& site, const Region& variable) {
  return std::ranges::any_of(program.regions, [&](const Region& other) {
    return &other != &variable && other.name == variable.name && other.function == site.function &&
           other.role == Region::Role::variable && other.place.file == site.place.file &&
           other.place.line >= site.place.line && other.place.line <= site.last_line;
  });
}

std::vector<Id> variables_in_scope(const Program& program, Id site) {
  std::vector<Id> variables = variables_at(program, site);
  std::ranges::reverse(variables);
  for (Id id = 0; id < program.regions.size(); ++id) {
    const Region& region = program.regions[id];
    const auto hides_it = [&](Id other) { return program.regions[other].name == region.name; };
    if (region.role == Region::Role::program_variable && !region.is_unused &&
        region.place.offset < program.sites[site].place.offset &&
        std::ranges::none_of(variables, hides_it))
      variables.push_back(id);
  }
  std::erase_if(variables, [&](Id id) {
    const Region& region = program.regions[id];
    return region.size == 0 || region.name.empty() ||
           is_declared_again_on_line(program, program.sites[site], region);
  });
  return variables;
}

std::map<LineKey, Line> lines_with_statements(const Program& program) {
  std::map<LineKey, Line> lines;
  for (Id id = 0; id < program.sites.size(); ++id) {
    const Site& site = program.sites[id];
    // The word "do" has no code of its own.
    if (site.kind != Site::Kind::statement || first_word(program, site) == "do")
      continue;
    Line& line = lines.try_emplace(key_of(site), Line{id}).first->second;
    if (site.place.offset < program.sites[line.site].place.offset)
      line.site = id;
  }
  return lines;
}

// Returns the sites that were passed.
std::set<Id> add_moments(const Recording& recording, std::map<LineKey, Line>& lines) {
  std::set<Id> passed;
  for (std::uint32_t work_item = 0; work_item < recording.histories.size(); ++work_item) {
    Moment moment{work_item};
    for (const Event& event : recording.histories[work_item].events) {
      ++moment.position;
      moment.barriers += event.kind == Event::Kind::barrier ? 1 : 0;
      if (!event.has_site())
        continue;
      passed.insert(moment.site = event.id);
      const auto line = lines.find(key_of(recording.program.sites[event.id]));
      if (event.kind == Event::Kind::reach && line != lines.end())
        line->second.moments.push_back(moment);
    }
  }
  return passed;
}

// Memory that the group shares costs much to read, so only the line's first work-item reads it.
void add_variables(const Recording& recording, std::vector<Line>& lines) {
  const Program& program = recording.program;
  std::vector<Moment> moments;
  std::map<Id, Line*> line_of_site;
  std::map<Id, std::vector<Id>> without_value;
  for (Line& line : lines) {
    line_of_site[line.site] = &line;
    without_value[line.site] = variables_in_scope(program, line.site);
    std::ranges::copy_if(line.moments, std::back_inserter(moments),
                         [&](const Moment& moment) { return moment.site == line.site; });
  }
  visit_moments(recording, moments, [&](std::size_t at, const Playback& playback) {
    const Line& line = *line_of_site[moments[at].site];
    std::erase_if(without_value[line.site], [&](Id id) {
      return (program.regions[id].is_private() ||
              moments[at].work_item == line.moments.front().work_item) &&
             std::ranges::count(playback.read(id).states, recording::ByteState::defined) > 0;
    });
  });
  for (Line& line : lines)
    for (const Id id : variables_in_scope(program, line.site))
      if (std::ranges::count(without_value[line.site], id) == 0)
        line.variables.push_back({id});
}

// The first two, the middle one, the last, and the one that ends the first work-item's turn. Where
// not all hits are counted, the last is one that the first work-item cannot make alone.
std::vector<std::size_t> choose_hits(const Line& line) {
  std::size_t count = 0, first_turn = 0, first_work_item = 0;
  for (const Moment& moment : line.moments) {
    const Moment& first = line.moments.front();
    if (moment.site != line.site)
      continue;
    ++count;
    first_work_item += moment.work_item == first.work_item ? 1 : 0;
    first_turn += moment.work_item == first.work_item && moment.barriers == first.barriers ? 1 : 0;
  }
  std::set<std::size_t> hits = {1, 2, std::min(first_turn, most_hits_of_line)};
  if (line.counts_hits)
    hits.insert({count / 2 + 1, count});
  else
    hits.insert(std::min(first_work_item + 1, most_hits_of_line));
  std::erase_if(hits, [&](std::size_t hit) { return hit == 0 || hit > std::max(count, 1UL); });
  return {hits.begin(), hits.end()};
}

void add_questions(const Program& program, Line& line, ask::Stop& stop) {
  const auto add = [&](ask::Question::Kind kind, std::string text, bool once) {
    stop.questions.push_back({kind, std::move(text), once});
    return stop.questions.size() - 1;
  };
  for (LineVariable& variable : line.variables) {
    const Region& region = program.regions[variable.region];
    if (region.size > largest_variable)
      continue;
    const bool never_changes = region.space == AddressSpace::constant;
    variable.value_question = add(value_kind(program, variable.region), region.name, never_changes);
    if (value_kind(program, variable.region) != ask::Question::Kind::address)
      continue;
    variable.target_question =
        add(ask::Question::Kind::address, "*(unsigned long*)" + region.name, false);
    if (const AddressSpace space = program.types[region.type].target_space;
        space == AddressSpace::local || space == AddressSpace::constant)
      variable.first_target_question =
          add(ask::Question::Kind::address, "**(unsigned long**)" + region.name, true);
  }
}

} // namespace

std::vector<Line> find_lines(const Recording& recording) {
  std::map<LineKey, Line> by_place = lines_with_statements(recording.program);
  std::set<LineKey> touched;
  for (const Id id : add_moments(recording, by_place)) {
    const Site& site = recording.program.sites[id];
    for (auto number = site.place.line; number <= std::max(site.last_line, site.place.line);)
      touched.emplace(site.place.file, number++);
  }
  std::vector<Line> lines;
  for (auto& [key, line] : by_place)
    if (!line.moments.empty() || (!touched.contains(key) && !is_cut_short(recording)))
      lines.push_back(std::move(line));
  add_variables(recording, lines);
  return lines;
}

std::vector<ask::Stop> make_stops(const Recording& recording, std::vector<Line>& lines) {
  std::vector<std::size_t> rarest_first(lines.size());
  std::iota(rarest_first.begin(), rarest_first.end(), 0);
  std::ranges::stable_sort(rarest_first, {}, [&](auto at) { return lines[at].moments.size(); });
  std::vector<ask::Stop> stops(lines.size());
  std::size_t hits_so_far = 0;
  for (const std::size_t at : rarest_first) {
    Line& line = lines[at];
    const auto place = recording.program.sites[line.site].place;
    hits_so_far += line.moments.size();
    line.counts_hits = !line.moments.empty() && line.moments.size() <= most_hits_of_line &&
                       hits_so_far <= most_hits_of_group && !is_cut_short(recording);
    stops[at] = {.file = recording.program.files[place.file].name,
                 .line = place.line,
                 .hits = choose_hits(line),
                 .counts_all_hits = line.counts_hits};
    line.least_hits = stops[at].hits.back();
    add_questions(recording.program, line, stops[at]);
  }
  return stops;
}

void visit_moments(const Recording& recording, const std::vector<Moment>& moments,
                   const std::function<void(std::size_t, const Playback&)>& action) {
  std::vector<std::size_t> order(moments.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t at) { return moments[at]; });
  std::optional<Playback> playback;
  for (const std::size_t at : order) {
    if (!playback || &playback->history() != &recording.histories[moments[at].work_item])
      playback.emplace(recording, moments[at].work_item);
    while (playback->position() < moments[at].position && playback->next()) {
    }
    action(at, *playback);
  }
}

ask::Question::Kind value_kind(const Program& program, Id variable) {
  const bool is_pointer =
      program.types[program.regions[variable].type].kind == SourceType::Kind::pointer;
  return is_pointer ? ask::Question::Kind::address : ask::Question::Kind::value;
}

std::string_view first_word(const Program& program, const Site& site) {
  const std::string_view text = std::string_view(program.text).substr(site.place.offset);
  return text.substr(0, text.find_first_of(" \t\n{;("));
}

bool is_cut_short(const Recording& recording) {
  return std::ranges::any_of(recording.histories,
                             [](const auto& history) { return history.events_left_out > 0; });
}

} // namespace cldbg::audit
