#include "lib/verify/audit/doubt.hpp"

#include "lib/opencl/clc/tokens.hpp"
#include "lib/opencl/clc/type.hpp"

#include <algorithm>

namespace cldbg::audit {
namespace {

using recording::OutputChange;
using recording::Program;
using recording::Region;
using SourceTokens = std::vector<std::string_view>;

// A value on the way to an output may be further off than the output, as a sum hides the error of
// a small term.
constexpr std::uint64_t rounding_growth = 16;

// What an atomic returns depends on the order of the work-items, and a barrier spreads it.
bool follows_atomic(const Recording& recording, const Moment& moment) {
  const std::size_t phases =
      std::min<std::size_t>(moment.barriers + 1, recording.shared_changes.size());
  for (std::size_t phase = 0; phase < phases; ++phase)
    for (const auto& [work_item, event, sub_phase] : recording.shared_changes[phase])
      if (recording.histories[work_item].events[event].is_result_used &&
          (phase < moment.barriers || (work_item == moment.work_item && event < moment.position)))
        return true;
  return false;
}

// From the variable's name in its declaration to the end of its block, or of its function.
SourceTokens tokens_in_scope(const Program& program, const Region& variable) {
  SourceTokens tokens;
  std::string_view text = std::string_view(program.text).substr(variable.place.offset);
  for (int depth = variable.role == Region::Role::parameter ? 0 : 1; !text.empty();) {
    const std::size_t length = clc::token_length(text);
    if (length > 0)
      tokens.push_back(text.substr(0, length));
    depth += text[0] == '{' ? 1 : 0;
    if (text[0] == '}' && --depth == 0)
      break;
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return tokens;
}

// The first token is the declared name. Any "&" before that name counts as taking its address.
bool may_be_modified(const SourceTokens& tokens) {
  const auto is_step = [](std::string_view token) { return token == "++" || token == "--"; };
  for (auto use = tokens.begin() + 1; use != tokens.end(); ++use) {
    if (*use != tokens.front())
      continue;
    auto before = use - 1, after = use + 1;
    while (*before == "(")
      --before;
    while (after != tokens.end() && *after == ")")
      ++after;
    if (*before == "&" || is_step(*before) || after == tokens.end() || is_step(*after) ||
        clc::is_assignment(*after))
      return true;
  }
  return false;
}

bool is_work_item_function(std::string_view name) {
  constexpr std::string_view functions[] = {"get_global_id",   "get_local_id",   "get_group_id",
                                            "get_global_size", "get_local_size", "get_num_groups"};
  name.remove_prefix(name.starts_with(renaming_prefix) ? renaming_prefix.size() : 0);
  return std::ranges::count(functions, name) > 0;
}

// A scalar that is never modified, and is a kernel's parameter or is made only from such scalars,
// literals and the work-item's ids.
bool depends_only_on_launch(const Recording& recording, const Region& variable) {
  const Program& program = recording.program;
  if (!variable.is_private() || program.types[variable.type].kind != SourceType::Kind::scalar)
    return false;
  const SourceTokens tokens = tokens_in_scope(program, variable);
  if (tokens.size() < 2 || may_be_modified(tokens))
    return false;
  if (variable.role == Region::Role::parameter)
    return program.functions[variable.function].name == recording.kernel;
  const auto is_fixed = [&](std::string_view token) {
    for (Id id = variable.outer; id != recording::none; id = program.regions[id].outer)
      if (program.regions[id].name == token)
        return depends_only_on_launch(recording, program.regions[id]);
    return !clc::is_identifier(token) || clc::find_type(token) || is_work_item_function(token);
  };
  return tokens[1] == "=" &&
         std::all_of(tokens.begin() + 1, std::ranges::find(tokens, ";"), is_fixed);
}

} // namespace

std::string_view doubt_at(const Recording& recording, const Moment& moment) {
  if (std::ranges::any_of(recording.output_changes, &OutputChange::differs_anyway))
    return "Two runs of this launch give different outputs.";
  if (!std::ranges::all_of(recording.output_changes, &OutputChange::is_only_rounding))
    return "Recording has changed an output by more than rounding.";
  if (is_cut_short(recording))
    return "The recording is cut short, so the stop may be a visit that it lacks.";
  if (follows_atomic(recording, moment))
    return "It follows an atomic function whose result depends on the order of the work-items.";
  return "";
}

bool may_take_another_path(const Recording& recording) {
  const Moment last{.barriers = static_cast<std::uint32_t>(recording.shared_changes.size())};
  return !doubt_at(recording, last).empty();
}

std::uint64_t rounding_allowance(const Recording& recording) {
  std::uint64_t largest = 0;
  for (const OutputChange& change : recording.output_changes)
    largest = std::max(largest, change.largest_ulp);
  return std::min(largest, UINT64_MAX / rounding_growth) * rounding_growth;
}

bool is_fixed_by_launch(const Recording& recording, Id variable) {
  const auto records_it = [&](const recording::History& history) {
    return std::ranges::any_of(history.events, [&](const recording::Event& event) {
      return event.changes_region() && event.id == variable;
    });
  };
  return depends_only_on_launch(recording, recording.program.regions[variable]) &&
         std::ranges::all_of(recording.histories, records_it);
}

} // namespace cldbg::audit
