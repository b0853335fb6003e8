#include "lib/observe/check/findings.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <set>

namespace cldbg::checks {
namespace {

Fault fault_of(const Entry& entry) {
  return static_cast<Fault>(entry.fault & 0xff);
}

const char* name_of(AddressSpace space) {
  constexpr const char* names[] = {"__private", "__global", "__constant", "__local"};
  return names[static_cast<int>(space)];
}

class EntryReader {
public:
  EntryReader(const Header& header, const LaunchCheck& check, const Allowances& allowed)
      : header_(header), check_(check), plan_(check.plan()), allowed_(allowed) {
    results_.gaps = check.gaps();
    entries_.assign(header.log,
                    header.log + std::min<std::size_t>(header.entries, std::size(header.log)));
    std::ranges::sort(entries_, {}, [](const Entry& entry) {
      const std::uint64_t other = fault_of(entry) == Fault::race ? entry.second : 0;
      return std::tuple(std::max(entry.who, other), entry.site, entry.other_site);
    });
  }

  Results read() {
    read_device_gaps();
    // A missing barrier or a write that was not made also leaves values unwritten.
    for (const bool takes_values : {false, true})
      for (const Entry& entry : entries_)
        if ((site_of(entry).kind == Kind::uninitialised) == takes_values)
          read(entry);
    std::erase_if(results_.gaps, [&](const Gap& gap) { return allowed_.allows_all(gap.kind); });
    for (const KindNames& names : all_kinds)
      if (allowed_.allows_all(names.kind) && !is_hosts(names.kind))
        results_.gaps.push_back({names.kind, "they are allowed", true});
    results_.lacks_writes |= results_.is_spoilt;
    return results_;
  }

private:
  const Site& site_of(const Entry& entry) const { return plan_.sites.at(entry.site); }

  void add_gap_to_all(const std::string& reason, std::optional<Kind> except = {}) {
    for (const KindNames& names : all_kinds)
      if (names.kind != except && !is_hosts(names.kind))
        results_.gaps.push_back({names.kind, reason});
  }

  void read_device_gaps() {
    std::vector<Gap>& gaps = results_.gaps;
    if (header_.gaps & gap_full_log)
      add_gap_to_all("there are thousands of findings");
    if (header_.gaps & gap_clock)
      gaps.push_back({Kind::race, "a work-item passes more barriers than can be counted"});
    if (header_.gaps & gap_sub_groups)
      gaps.push_back({Kind::race, "the sub-groups are not runs of consecutive work-items"});
    if (header_.gaps & gap_events)
      gaps.push_back({Kind::race, "a copy is still under way after 64 later ones"});
    if (header_.gaps & gap_unlisted_root)
      for (const Kind kind : {Kind::invalid_access, Kind::race})
        gaps.push_back(
            {kind, "a pointer that is kept in memory leads to an object of unknown size"});
    if (header_.gaps & gap_scope)
      gaps.push_back(
          {Kind::race,
           "an atomic takes a scope that is narrower than the device's from a variable"});
  }

  void read(const Entry& entry) {
    const Site& site = site_of(entry);
    Finding finding = {.kind = site.kind,
                       .description = site.deed,
                       .writes = site.role == Site::Role::write,
                       .culprit = {site.place, check_.work_item(entry.who)},
                       .stop = site.statement};
    switch (fault_of(entry)) {
    case Fault::plain:
      break;
    case Fault::race:
    case Fault::undecided_race:
      if (header_.gaps & (gap_clock | gap_sub_groups | gap_events))
        return;
      describe_race(entry, finding);
      break;
    case Fault::fork:
      return read_fork(entry);
    case Fault::came:
      if (!describe_divergence(entry, finding))
        return;
      break;
    case Fault::led:
      return;
    case Fault::cut:
      finding.description = fmt::format("has not left this loop after {} turns", entry.first);
      add_gap_to_all("a loop was cut off", Kind::endless_loop);
      results_.is_spoilt = true;
      break;
    default:
      describe_access(entry, finding);
    }
    add(entry, finding);
  }

  void add(const Entry& entry, const Finding& finding) {
    const Kind kind = finding.kind;
    const bool is_write_left_out =
        kind == Kind::invalid_access && finding.writes && fault_of(entry) != Fault::banned;
    results_.lacks_writes |= is_write_left_out;
    if (allowed_.allows(kind, finding.culprit.place) ||
        (finding.other && allowed_.allows(kind, finding.other->place)))
      return;
    if (fault_of(entry) == Fault::undecided_race)
      return results_.gaps.push_back(
          {kind, fmt::format("atomics that acquire may order the accesses at lines {} and {}",
                             finding.culprit.place.line, finding.other.value().place.line)});
    const std::uint64_t group = check_.group_of(entry.who);
    if (kind == Kind::uninitialised && troubled_groups_.contains(group))
      return results_.gaps.push_back({kind, "groups with another finding are left out"});
    if (kind == Kind::race || is_write_left_out)
      troubled_groups_.insert(group);
    if (std::ranges::none_of(results_.findings,
                             [&](const Finding& it) { return is_same_fault(it, finding); }))
      results_.findings.push_back(finding);
  }

  // "tile[3]", or the object's name if it has no elements.
  std::string name_element(std::size_t name, std::int64_t offset, Finding& finding) const {
    const ObjectName& object = plan_.names.at(name);
    const auto size = static_cast<std::int64_t>(object.element_size);
    finding.object = object.text;
    const ArgumentShape* argument = check_.argument_named(name);
    if (argument && !argument->image.empty()) {
      Sizes pixel;
      for (const std::size_t extent : argument->image) {
        pixel.push_back(offset % extent);
        offset /= static_cast<std::int64_t>(extent);
      }
      return fmt::format("pixel {} of {}", format_sizes(pixel), object.text);
    }
    if (size == 0)
      return object.text;
    offset -= static_cast<std::int64_t>(argument ? argument->start : 0);
    finding.index = offset / size - (offset % size < 0);
    return fmt::format("{}[{}]",
                       object.text.starts_with('*') ? "(" + object.text + ")" : object.text,
                       *finding.index);
  }

  void describe_access(const Entry& entry, Finding& finding) const {
    const char* verb = finding.writes ? "writes" : "reads";
    const auto offset = static_cast<std::int64_t>(entry.first);
    std::string& text = finding.description;
    if (fault_of(entry) == Fault::pixel) {
      finding.object = site_of(entry).deed;
      finding.index = offset;
      text = fmt::format("{} outside an image: coordinate {} is {}, where {} has {} pixels", verb,
                         "xyz"[entry.object], offset, finding.object, entry.second);
    } else if (fault_of(entry) == Fault::stray) {
      text = fmt::format("{} through a pointer that leads to no variable or buffer", verb);
    } else if (fault_of(entry) == Fault::dead) {
      finding.object = plan_.names.at(entry.object).text;
      text = fmt::format("{} {} after the end of its scope", verb, finding.object);
    } else if (fault_of(entry) == Fault::banned) {
      finding.object = plan_.names.at(entry.object).text;
      text = fmt::format("{} {}, which lies in memory that is {}", verb, finding.object,
                         finding.writes ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
    } else if (entry.object == 0 || entry.second == 0) {
      finding.object = plan_.names.at(entry.object).text;
      text = fmt::format("{} through a null pointer", verb);
    } else if (fault_of(entry) == Fault::misaligned) {
      name_element(entry.object, offset, finding);
      text = fmt::format("uses a pointer that is not aligned to its type, at offset {} of {}",
                         offset, finding.object);
      if (!check_.argument_named(entry.object) &&
          offset % static_cast<std::int64_t>(std::max<std::size_t>(site_of(entry).bytes, 1)) == 0)
        text += ", which may lie at any address that suits its own type; declare it with the "
                "attribute 'aligned'";
    } else {
      const std::size_t size = plan_.names.at(entry.object).element_size;
      const std::string element = name_element(entry.object, offset, finding);
      const bool counts_elements = size > 0 && entry.second % size == 0;
      const std::size_t count = entry.second / (counts_elements ? size : 1);
      const ArgumentShape* argument = check_.argument_named(entry.object);
      const std::string whole =
          argument && argument->start > 0
              ? fmt::format("{} points {} bytes into memory that", finding.object, argument->start)
              : finding.object;
      text = fmt::format("{} out of bounds: {} bytes at offset {} in {} memory ({}{} has {} {}{})",
                         verb, site_of(entry).bytes, offset,
                         name_of(static_cast<AddressSpace>(entry.fault >> 8)),
                         size > 0 ? element + ", where " : "", whole, count,
                         counts_elements ? "element" : "byte", count == 1 ? "" : "s");
    }
  }

  // The reader is the culprit; of two writers, the higher one.
  void describe_race(const Entry& entry, Finding& finding) const {
    const Site& other = plan_.sites.at(entry.other_site);
    const bool both_write = finding.writes && other.role == Site::Role::write;
    finding.other = {other.place, check_.work_item(entry.second)};
    if (both_write ? entry.second > entry.who : finding.writes) {
      std::swap(finding.culprit, *finding.other);
      finding.stop = other.statement;
    }
    const auto [name, space, offset] = check_.location_of(entry.first);
    finding.kind = Kind::race;
    finding.writes = false;
    finding.description =
        fmt::format("has a {} race in {} memory, on {}", both_write ? "write-write" : "read-write",
                    name_of(space), name_element(name, static_cast<std::int64_t>(offset), finding));
  }

  const Entry* first_entry(Fault fault, std::uint64_t site, std::uint64_t other_site) const {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& it) {
      return fault_of(it) == fault && (site == 0 || it.site == site) && it.other_site == other_site;
    });
    return found == entries_.end() ? nullptr : &*found;
  }

  // A debugger stops at the fork, as a runtime may never bring the culprit to the barrier.
  bool describe_divergence(const Entry& entry, Finding& finding) const {
    const Site& fork = plan_.sites.at(entry.other_site);
    const Entry* led = first_entry(Fault::led, entry.other_site, entry.site);
    if (!led)
      return false;
    finding.other = {fork.role == Site::Role::fork_to_end ? SourceLine() : fork.place,
                     check_.work_item(led->who)};
    finding.stop = fork.statement;
    return true;
  }

  void read_fork(const Entry& entry) {
    results_.is_spoilt = true;
    if (first_entry(Fault::came, 0, entry.site))
      return add_gap_to_all("a group was stopped at a divergent barrier", Kind::divergence);
    add_gap_to_all(fmt::format("a group parts at line {}, before a barrier that it then need not "
                               "reach; allow divergence at that barrier",
                               site_of(entry).place.line));
  }

  const Header& header_;
  const LaunchCheck& check_;
  const Plan& plan_;
  const Allowances& allowed_;
  std::vector<Entry> entries_; // The lowest work-items first.
  std::set<std::uint64_t> troubled_groups_;
  Results results_;
};

} // namespace

Results results_of(const Header& header, const LaunchCheck& check, const Allowances& allowed) {
  return EntryReader(header, check, allowed).read();
}

bool is_same_fault(const Finding& one, const Finding& other) {
  const auto places_of = [](const Finding& it) {
    return std::set{it.culprit.place,
                    it.kind == Kind::race ? it.other.value().place : SourceLine()};
  };
  if (is_hosts(one.kind))
    return one.kind == other.kind && one.object == other.object;
  return one.kind == other.kind && one.writes == other.writes && places_of(one) == places_of(other);
}

} // namespace cldbg::checks
