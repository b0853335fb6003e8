#include "lib/verify/audit/matching.hpp"

#include "lib/verify/audit/addresses.hpp"
#include "lib/verify/audit/hit_order.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace cldbg::audit {
namespace {

using recording::ByteState;

// A larger variable is compared with every moment of its line only within this many bytes in all.
constexpr std::uint64_t small_variable = 128;
constexpr std::uint64_t most_bytes_compared = 1 << 20;
// To read shared memory, each work-item goes through all of the group's writes.
constexpr std::size_t most_writes_replayed = 1 << 20;

bool is_shared_memory_cheap(const Recording& recording) {
  std::size_t writes = 0;
  for (const auto& phase : recording.shared_changes)
    writes += phase.size();
  return writes * recording.histories.size() <= most_writes_replayed;
}

// One visit's variables, compared with each moment of its line.
struct VisitTable {
  const ask::Visit* visit;
  std::vector<ShownValue> values;
  std::vector<Agreement> cells;

  Agreement at(std::size_t moment, std::size_t variable) const {
    return cells[moment * values.size() + variable];
  }
  std::size_t disagreements(std::size_t moment) const {
    const Agreement* row = cells.data() + moment * values.size();
    return std::count(row, row + values.size(), Agreement::differs);
  }
  Agreement judge(const MatchedVisit& match, std::size_t variable) const;
};

// A value is wrong only if it is wrong at every possible moment.
Agreement VisitTable::judge(const MatchedVisit& match, std::size_t variable) const {
  Agreement mildest = Agreement::differs;
  for (const std::size_t moment : match.possible)
    mildest = std::min(mildest, at(moment, variable));
  if (disagrees(mildest))
    return mildest;
  Agreement worst = Agreement::undefined;
  for (const std::size_t moment : match.likely)
    worst = std::max(worst, at(moment, variable));
  return disagrees(worst) ? Agreement::unsure : worst;
}

struct LineTables {
  std::vector<VisitTable> visits;
  std::vector<Places> orders;         // Each has a moment for each visit.
  std::vector<Places> partial_orders; // Other readings of the same count of hits.
  std::set<std::size_t> ordered_moments;
};

// Keeps the items for which COST is least.
template <class Item, class Cost>
void keep_cheapest(std::vector<Item>& items, Cost cost) {
  std::size_t least = SIZE_MAX;
  for (const Item& item : items)
    least = std::min(least, cost(item));
  std::erase_if(items, [&](const Item& item) { return cost(item) > least; });
}

// Whether each visit shows a real moment, in a way that some other order of the work-items might
// explain. It could not if two visits show the same moment, or all show the same work-item.
bool fits_another_order(const Line& line, Id site, const std::vector<VisitTable>& visits) {
  std::map<Places, std::size_t> visits_of_moments;
  std::map<std::uint32_t, std::size_t> visits_of_work_item;
  for (const VisitTable& table : visits) {
    Places moments;
    std::set<std::uint32_t> work_items;
    for (std::size_t moment = 0; moment < line.moments.size(); ++moment)
      if (line.moments[moment].site == site && table.disagreements(moment) == 0) {
        moments.push_back(moment);
        work_items.insert(line.moments[moment].work_item);
      }
    if (++visits_of_moments[moments] > moments.size())
      return false;
    for (const std::uint32_t work_item : work_items)
      ++visits_of_work_item[work_item];
  }
  return std::ranges::none_of(visits_of_work_item,
                              [&](const auto& entry) { return entry.second == visits.size(); });
}

// An address that each work-item passes once on a loop's line may lie before the loop or after it,
// so the count tells the work-item, but not which part of the line it is in.
Places with_rest_of_line(const Line& line, const Places& likely) {
  Places places = likely;
  for (std::size_t at = 0; at < line.moments.size(); ++at)
    if (std::ranges::any_of(likely, [&](std::size_t own) {
          return line.moments[at].work_item == line.moments[own].work_item &&
                 line.moments[at].site != line.moments[own].site;
        }))
      places.push_back(at);
  return places;
}

MatchedLine match_line(const Line& line, LineTables& tables) {
  const auto misfit = [&](const Places& order) {
    std::size_t total = 0;
    for (std::size_t at = 0; at < order.size(); ++at)
      total += tables.visits[at].disagreements(order[at]);
    return total;
  };
  const std::vector<Places> whole_orders = tables.orders;
  std::ranges::copy_if(tables.partial_orders, std::back_inserter(tables.orders),
                       [&](const Places& order) { return misfit(order) == 0; });
  keep_cheapest(tables.orders, misfit);
  const bool skips_work_items =
      !tables.orders.empty() && std::ranges::count(whole_orders, tables.orders[0]) == 0;
  const bool is_ordered =
      !tables.orders.empty() &&
      (misfit(tables.orders[0]) == 0 ||
       !fits_another_order(line, line.moments[tables.orders[0][0]].site, tables.visits));
  Places every_moment(line.moments.size());
  std::iota(every_moment.begin(), every_moment.end(), 0);
  std::vector<MatchedVisit> matches;
  for (const VisitTable& table : tables.visits) {
    MatchedVisit match{.visit = table.visit, .is_ordered = is_ordered};
    for (const Places& order : tables.orders)
      match.likely.push_back(order[matches.size()]);
    if (match.likely.empty()) {
      match.likely = every_moment;
      keep_cheapest(match.likely, [&](std::size_t moment) { return table.disagreements(moment); });
    }
    match.possible = is_ordered ? with_rest_of_line(line, match.likely) : every_moment;
    for (std::size_t variable = 0; variable < line.variables.size(); ++variable)
      match.agreements.push_back(table.judge(match, variable));
    matches.push_back(std::move(match));
  }
  return {std::move(matches), skips_work_items};
}

class Matcher {
public:
  explicit Matcher(const Accounts& accounts)
      : accounts_(accounts), written_(written_regions(accounts.recording)),
        is_shared_memory_cheap_(is_shared_memory_cheap(accounts.recording)),
        tables_(accounts.lines.size()) {}

  std::vector<MatchedLine> match() && {
    for (const ask::Visit& visit : accounts_.replies.visits)
      add_visit(visit);
    if (!accounts_.is_optimised && !accounts_.replies.failure)
      add_orders();
    fill_tables();
    std::vector<MatchedLine> matches;
    matches.reserve(tables_.size());
    for (std::size_t line = 0; line < tables_.size(); ++line)
      matches.push_back(match_line(accounts_.lines[line], tables_[line]));
    return matches;
  }

private:
  // Where two lines share an address, the debugger says that it is on only one of them.
  void add_visit(const ask::Visit& visit) {
    const Line& line = accounts_.lines[visit.stop];
    if (line.moments.empty() || visit.frames[0].line != accounts_.site(visit.stop).place.line)
      return;
    if (is_in_other_function(line, visit))
      return;
    VisitTable& table = tables_[visit.stop].visits.emplace_back(VisitTable{&visit});
    for (const LineVariable& variable : line.variables)
      table.values.push_back(value_in(visit, variable));
    table.cells.resize(line.moments.size() * line.variables.size(), Agreement::unsure);
  }

  // A header that is included twice gives its lines to two functions, each with its own variables.
  bool is_in_other_function(const Line& line, const ask::Visit& visit) const {
    const recording::Program& program = accounts_.recording.program;
    const auto name_at = [&](Id site) {
      return program.functions[program.sites[site].function].name;
    };
    const std::string& shown = visit.frames[0].function;
    return shown != name_at(line.site) && std::ranges::any_of(line.moments, [&](const Moment& it) {
             return name_at(it.site) == shown;
           });
  }

  ShownValue value_in(const ask::Visit& visit, const LineVariable& variable) const {
    if (!variable.value_question)
      return {};
    const ask::Answer& answer = visit.answers[*variable.value_question];
    if (answer.kind == ask::Answer::Kind::unasked || answer.kind == ask::Answer::Kind::lost)
      return {};
    if (answer.kind == ask::Answer::Kind::value)
      if (ShownValue value = accounts_.read(answer, variable.region); value.has_scalars())
        return value;
    const SourceType& type = accounts_.type_of(variable.region);
    return shown_from_bytes(recording::Value::filled(type.size, ByteState::unwritten), type);
  }

  // A loop's line may have as many hits in a few work-items as it would have in all. That reading
  // needs another line whose count shows that the runtime does pass work-items over.
  void add_orders() {
    const HitOrders hit_orders(accounts_.recording);
    bool may_skip_work_items = false;
    for (std::size_t line = 0; line < tables_.size(); ++line)
      may_skip_work_items = may_skip_work_items || has_too_few_hits(accounts_, line);
    for (std::size_t line = 0; line < tables_.size(); ++line) {
      LineTables& tables = tables_[line];
      Places hits;
      for (const VisitTable& table : tables.visits)
        hits.push_back(table.visit->hit);
      const std::size_t count = accounts_.replies.breakpoints[line].hits;
      if (accounts_.lines[line].counts_hits)
        tables.orders = hit_orders.orders(accounts_.lines[line], count, hits);
      if (!tables.orders.empty() && may_skip_work_items)
        tables.partial_orders = hit_orders.partial_orders(accounts_.lines[line], count, hits);
      for (const auto* orders : {&tables.orders, &tables.partial_orders})
        for (const Places& order : *orders)
          tables.ordered_moments.insert(order.begin(), order.end());
    }
  }

  void fill_tables() {
    std::vector<Moment> moments;
    std::vector<std::pair<std::size_t, std::size_t>> origins;
    for (std::size_t line = 0; line < tables_.size(); ++line) {
      const auto& own = accounts_.lines[line].moments;
      for (std::size_t moment = 0; moment < own.size() && !tables_[line].visits.empty(); ++moment) {
        moments.push_back(own[moment]);
        origins.emplace_back(line, moment);
      }
    }
    visit_moments(accounts_.recording, moments, [&](std::size_t at, const Playback& playback) {
      const auto [line, moment] = origins[at];
      for (std::size_t variable = 0; variable < accounts_.lines[line].variables.size(); ++variable)
        fill_cells(line, moment, variable, playback);
    });
  }

  void fill_cells(std::size_t line_number, std::size_t moment, std::size_t place,
                  const Playback& playback) {
    const Line& line = accounts_.lines[line_number];
    const LineVariable& variable = line.variables[place];
    const std::uint64_t size = accounts_.type_of(variable.region).size;
    const bool is_ordered = tables_[line_number].ordered_moments.contains(moment);
    const bool may_read_shared = is_ordered || is_shared_memory_cheap_;
    if (size > small_variable && size * line.moments.size() > most_bytes_compared && !is_ordered)
      return;
    if (!may_read_shared && !accounts_.recording.program.regions[variable.region].is_private())
      return;
    const recording::Value recorded = playback.read(variable.region);
    for (VisitTable& table : tables_[line_number].visits) {
      if (!table.values[place].has_scalars())
        continue;
      Agreement& cell = table.cells[moment * line.variables.size() + place];
      cell = compare_shown(table.values[place], recorded, playback, variable.region,
                           accounts_.addresses);
      if (cell == Agreement::unsure && variable.target_question && may_read_shared &&
          table.values[place].form == ShownValue::Form::scalars)
        cell = compare_target(table.visit->answers[*variable.target_question], playback,
                              variable.region, written_);
    }
  }

  const Accounts& accounts_;
  std::set<Id> written_;
  bool is_shared_memory_cheap_;
  std::vector<LineTables> tables_;
};

} // namespace

std::size_t count_runs(const Line& line) {
  return std::ranges::count(line.moments, line.site, &Moment::site);
}

bool has_too_few_hits(const Accounts& accounts, std::size_t line) {
  const std::size_t hits = accounts.replies.breakpoints[line].hits;
  return hits > 0 && hits < accounts.lines[line].least_hits;
}

std::vector<MatchedLine> match_visits(const Accounts& accounts) {
  return Matcher(accounts).match();
}

} // namespace cldbg::audit
