#include "lib/observe/recording/correspondence.hpp"

#include "lib/base/support/error.hpp"
#include "lib/observe/recording/listing.hpp"
#include "lib/observe/recording/outputs.hpp"
#include "lib/opencl/launch/provenance.hpp"
#include "lib/opencl/source/build_options.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <set>

namespace cldbg::recording {
namespace {

// A file is known by its text, as it has another path on another machine, or in a capture.
std::vector<std::size_t> file_keys(const Program& program) {
  std::vector<std::size_t> keys;
  for (Id file = 0; file < program.files.size(); ++file) {
    const std::string text(before_provenance(program.files[file].text));
    keys.push_back(std::hash<std::string>()(text.empty() ? file_name(program, file) : text));
  }
  return keys;
}

// For each of A's keys, the place of the same key in B. Equal keys are paired in their order.
std::vector<Id> pair_keys(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  std::map<std::string_view, std::vector<Id>> unpaired;
  for (Id id = b.size(); id-- > 0;)
    unpaired[b[id]].push_back(id);
  std::vector<Id> pairs(a.size(), none);
  for (Id id = 0; id < a.size(); ++id)
    if (std::vector<Id>& same = unpaired[a[id]]; !same.empty()) {
      pairs[id] = same.back();
      same.pop_back();
    }
  return pairs;
}

std::vector<std::string> site_keys(const Program& program) {
  const std::vector<std::size_t> files = file_keys(program);
  std::vector<std::string> keys;
  keys.reserve(program.sites.size());
  for (const Site& site : program.sites)
    keys.push_back(fmt::format("{} {} {} {}", files[site.place.file], site.place.line,
                               static_cast<int>(site.kind), program.functions[site.function].name));
  return keys;
}

// Without the line, as two branches of an "#if" may each declare the variable.
std::vector<std::string> region_keys(const Program& program) {
  std::vector<std::string> keys;
  keys.reserve(program.regions.size());
  for (const Region& region : program.regions)
    keys.push_back(
        fmt::format("{} {} {}", static_cast<int>(region.role), region.name,
                    region.function == none ? "" : program.functions[region.function].name));
  return keys;
}

void require_same_text(const Program& a, Id file_a, const Program& b, Id file_b) {
  const std::string_view one = before_provenance(a.files[file_a].text);
  const std::string_view other = before_provenance(b.files[file_b].text);
  if (one == other)
    return;
  const auto line = 1 + std::count(one.begin(), std::ranges::mismatch(one, other).in1, '\n');
  throw Error(fmt::format("they are of different sources: A's {} and B's {} differ from line {} on",
                          file_name(a, file_a), file_name(b, file_b), line));
}

void check_sources(const Recording& a, const Recording& b) {
  const auto kernel_of = [](const Recording& recording) {
    const History& history = recording.histories[recording.chosen];
    if (history.events.empty())
      throw Error("one has no event, as its size limit was too small");
    return recording.program.functions[recording.program.sites[history.events[0].id].function];
  };
  const Function one = kernel_of(a), other = kernel_of(b);
  if (one.name != other.name)
    throw Error(fmt::format("they are of different kernels, {} and {}", one.name, other.name));
  require_same_text(a.program, one.place.file, b.program, other.place.file);
  // A header that only one runtime includes is no obstacle, but one that was changed is.
  const std::vector<std::size_t> keys_a = file_keys(a.program), keys_b = file_keys(b.program);
  for (Id in_a = 0; in_a < keys_a.size(); ++in_a)
    if (std::ranges::find(keys_b, keys_a[in_a]) == keys_b.end())
      for (Id in_b = 0; in_b < keys_b.size(); ++in_b)
        if (file_name(a.program, in_a) == file_name(b.program, in_b))
          require_same_text(a.program, in_a, b.program, in_b);
}

void check_launches(const Recording& a, const Recording& b) {
  for (const auto& [option, sizes] : {std::pair{"--global", &Recording::global},
                                      {"--local", &Recording::local},
                                      {"--offset", &Recording::offset}})
    if (a.*sizes != b.*sizes)
      throw Error(fmt::format("they are of different launches: {} is {} in A and {} in B", option,
                              format_sizes(a.*sizes), format_sizes(b.*sizes)));
  if (a.group_origin != b.group_origin || a.group_size != b.group_size)
    throw Error(fmt::format("they are of different groups; record B with --work-item {}",
                            format_sizes(a.global_id(a.chosen))));
}

// A launch gets a HAVE_ macro for each extension of its device. Those count only where they are
// used.
std::set<std::string> defined_macros(const Recording& recording) {
  const auto is_used = [&](const std::string& definition) {
    const std::string name = definition.substr(0, definition.find_first_of("=("));
    return !name.starts_with("HAVE_") ||
           std::ranges::any_of(recording.program.files, [&](const File& file) {
             return file.text.find(name) != std::string::npos;
           });
  };
  std::set<std::string> macros;
  for (const BuildOption& option : read_build_options(recording.build_options))
    if (option.kind == BuildOption::Kind::define && is_used(option.value))
      macros.insert(option.value);
  return macros;
}

} // namespace

Correspondence::Correspondence(const Recording& a, const Recording& b, const Tolerance& tolerance)
    : regions_of_a_(region_keys(a.program)), regions_of_b_(region_keys(b.program)),
      sites_(pair_keys(site_keys(a.program), site_keys(b.program))),
      regions_(pair_keys(regions_of_a_, regions_of_b_)) {
  check_sources(a, b);
  check_launches(a, b);
  check_buffers(a.program, b.program, tolerance);
  const std::set<std::string> in_a = defined_macros(a), in_b = defined_macros(b);
  std::vector<std::string> in_one;
  std::ranges::set_symmetric_difference(in_a, in_b, std::back_inserter(in_one));
  for (const std::string& macro : in_one)
    warnings.push_back(
        fmt::format("only {} was built with -D {}", in_a.contains(macro) ? "A" : "B", macro));
}

bool Correspondence::is_same_region(Id in_a, Id in_b) const {
  return in_a != none && in_b != none && regions_of_a_[in_a] == regions_of_b_[in_b];
}

void Correspondence::check_buffers(const Program& a, const Program& b, const Tolerance& tolerance) {
  for (Id id = 0; id < a.regions.size(); ++id) {
    const Region& one = a.regions[id];
    if (one.role != Region::Role::argument_memory)
      continue;
    const std::string start = "they have different inputs: " + one.name;
    if (regions_[id] == none)
      throw Error(start + " has memory of its own only in A");
    const Region& other = b.regions[regions_[id]];
    if (one.size != other.size)
      throw Error(fmt::format("{} has {} bytes in A and {} in B", start, one.size, other.size));
    if (one.space == AddressSpace::local)
      continue;
    if (one.first_contents.empty() || other.first_contents.empty()) {
      warnings.push_back("the first contents of " + one.name +
                         " lie past the size limit, and may differ");
      continue;
    }
    const ElementType type = element_type(a.types[one.type]).value_or(builtin_element("uchar"));
    const auto change = compare_outputs(one.name, type, other.first_contents, one.first_contents);
    if (change && !(change->is_only_rounding && change->largest_ulp <= tolerance.ulp))
      throw Error(start + change->first + " (A's value is the first)");
  }
}

} // namespace cldbg::recording
