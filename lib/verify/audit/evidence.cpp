#include "lib/verify/audit/evidence.hpp"

#include "lib/observe/recording/value_text.hpp"
#include "lib/verify/audit/place_checks.hpp"
#include "lib/verify/audit/variable_checks.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace cldbg::audit {
namespace {

using PieceKind = StoragePiece::Kind;

void blame(Check& check, known::Owner owner, std::string evidence) {
  check.owner = owner;
  check.evidence = std::move(evidence);
  check.doubt = {};
}

bool is_same_layout(const SourceType& described, const SourceType& source) {
  using Kind = SourceType::Kind;
  if (source.kind == Kind::scalar)
    return described.kind == Kind::scalar && described.size == source.size &&
           (described.name.empty() || described.name == source.name);
  if (source.kind == Kind::pointer)
    return described.kind == Kind::pointer;
  const bool has_fourth_lane = source.kind == Kind::vector && source.count == 3;
  return (described.count == source.count || (has_fourth_lane && described.count == 4)) &&
         std::ranges::equal(described.parts, source.parts, [](auto& left, auto& right) {
           return left.member_offset == right.member_offset && is_same_layout(left, right);
         });
}

bool has_shape_of_group(const SourceType& type, Sizes group) {
  group.resize(3, 1);
  const SourceType* inner = &type;
  for (auto size = group.rbegin(); size != group.rend(); ++size, inner = inner->parts.data())
    if (inner->kind != SourceType::Kind::array || inner->count != *size)
      return false;
  return true;
}

// gdb's spelling of one of a register's WORDS. On x86-64, the DWARF's "xmm3" may also be a wider
// one.
std::string word_of_vector_register(const std::string& name, std::size_t words, std::size_t at) {
  if (!name.starts_with("xmm"))
    return fmt::format("${}.d.u[{}]", name, at);
  return fmt::format("${}{}.v{}_int64[{}]", "xyz"[words / 4], name.substr(1), words, at);
}

// gdb only adds up registers here and reads memory; it looks at no debug information.
std::string command_to_fetch(const StoragePiece& piece) {
  const std::string in_c = "with language c -- ";
  if (piece.kind == PieceKind::memory)
    return in_c + fmt::format("x/{}ub {}", piece.size, piece.text);
  if (piece.kind == PieceKind::value)
    return in_c + R"(printf "=\t%llu\n", )" + piece.text;
  const std::size_t words = piece.size <= 16 ? 2 : std::min<std::size_t>(piece.size / 8, 8);
  std::string format, arguments;
  for (std::size_t at = 0; at < words; ++at) {
    format += "\\t%llu";
    arguments += ", " + word_of_vector_register(piece.text, words, at);
  }
  return in_c + fmt::format(R"(printf "={}\n"{})", format, arguments);
}

bool is_in_machine(const StoragePiece& piece) {
  return piece.kind != PieceKind::absent && piece.kind != PieceKind::constant;
}

// ANSWER is the first of those for the pieces.
recording::Value assemble(const Storage& storage, const ask::Answer* answer, std::size_t size) {
  recording::Value value;
  for (const StoragePiece& piece : storage.pieces) {
    std::string bytes = piece.kind == PieceKind::constant ? piece.text : "";
    if (is_in_machine(piece))
      for (const std::uint64_t number : numbers_after_tabs(answer++->text))
        bytes.append(reinterpret_cast<const char*>(&number),
                     piece.kind == PieceKind::memory ? 1 : sizeof number);
    const std::size_t end = value.bytes.size() + piece.size;
    value.bytes += bytes.substr(0, piece.size);
    value.states.resize(value.bytes.size(), recording::ByteState::defined);
    value.bytes.resize(end);
    value.states.resize(end, recording::ByteState::unwritten);
  }
  value.bytes.resize(size);
  value.states.resize(size, recording::ByteState::unwritten);
  return value;
}

// Two runs may load the code on different pages.
bool is_same_instruction(std::uint64_t left, std::uint64_t right) {
  constexpr std::uint64_t page = 4096;
  return left % page == right % page;
}

bool has_pointers(const ShownValue& value) {
  return std::ranges::any_of(value.scalars, &ShownScalar::is_pointer);
}

} // namespace

// A variable of a line gets one verdict from all its visits, so one finding of each truth is
// examined. A finding in doubt may end as undecided, and so cannot stand in for one that is not.
EvidenceSearch::EvidenceSearch(const Accounts& accounts, std::vector<Check>& checks)
    : accounts_(accounts) {
  std::set<std::tuple<std::size_t, Id, Truth, bool>> examined;
  for (Check& check : checks)
    if (check.subject == Check::Subject::variable && check.is_finding() && check.visit != nullptr &&
        examined.emplace(check.line, check.variable, check.truth, check.doubt.empty()).second)
      look_into(check);
}

// A wrong value whose owner is settled is asked for again all the same, to see whether it varies.
void EvidenceSearch::look_into(Check& check) {
  examine(check);
  if (check.owner && check.truth == Truth::wrong &&
      answer_of(accounts_, check).kind == ask::Answer::Kind::value)
    ask_again(check);
}

void EvidenceSearch::examine(Check& check) {
  const recording::Region& region = accounts_.recording.program.regions[check.variable];
  const auto blame_runtime = [&](Fault if_wrong, std::string evidence) {
    if (check.truth == Truth::wrong && check.fault != if_wrong) {
      check.fault = if_wrong;
      check.other_faults.clear();
    }
    blame(check, known::Owner::runtime, std::move(evidence));
  };
  const auto find = [&](const std::string& name) {
    return accounts_.object.find_variable(check.visit->frames[0].pc,
                                          frame_of_line(accounts_, *check.visit), name);
  };
  const auto described = find(region.name);
  check.is_renamed = !described && find(std::string(renaming_prefix) + region.name);
  if (!described)
    return blame_runtime(Fault::unrelated_global,
                         "The DWARF has no such variable at this address.");
  check.location = described->storage;
  check.declared_on = described->line;
  if (described->line != region.place.line && described->line != 0 &&
      std::ranges::any_of(accounts_.recording.program.regions, [&](const auto& other) {
        return other.name == region.name && other.place.line == described->line;
      }))
    return blame_runtime(
        Fault::other_variable,
        fmt::format("At this address, the DWARF gives the name to the variable of line {}.",
                    described->line));
  if (answer_of(accounts_, check).text.find("Unhandled dwarf expression opcode") !=
      std::string::npos)
    return blame(check, known::Owner::debugger,
                 "The debugger does not know an operation of its location.");
  if (described->storage.kind == Storage::Kind::none)
    return blame_runtime(check.fault, "The DWARF gives it no location at this address.");
  if (!is_same_layout(described->layout, accounts_.type_of(check.variable))) {
    const std::string evidence = "The DWARF gives it the type " + described->type_name;
    if (!has_shape_of_group(described->layout, accounts_.recording.group_size))
      return blame_runtime(Fault::other_type, evidence + ".");
    if (check.truth != Truth::wrong)
      return blame_runtime(check.fault, evidence + ".");
    if (check.doubt.empty())
      blame_runtime(check.fault, evidence + ", and the work-item's element has another value.");
    return;
  }
  if (described->storage.kind == Storage::Kind::at_entry && check.truth == Truth::missing)
    return blame_runtime(
        check.fault, "Its location in the DWARF is a register that has since been overwritten.");
  if (described->storage.kind == Storage::Kind::invalid)
    return blame_runtime(
        check.fault,
        "Its location is no valid DWARF: DW_OP_deref_size reads more than an address has.");
  if (described->storage.kind != Storage::Kind::pieces)
    check.evidence = "cldbg cannot follow its location in the DWARF.";
  else if (check.doubt.empty() || check.fault != Fault::other_type)
    ask_again(check);
}

void EvidenceSearch::ask_again(Check& check) {
  const recording::Program& program = accounts_.recording.program;
  const auto [entry, is_new] = stop_of_line_.try_emplace(check.line, stops_.size());
  if (const recording::Place& place = accounts_.site(check.line).place; is_new)
    stops_.push_back({program.files[place.file].name, place.line});
  ask::Stop& stop = stops_[entry->second];
  if (std::ranges::count(stop.hits, check.visit->hit) == 0)
    stop.hits.insert(std::ranges::upper_bound(stop.hits, check.visit->hit), check.visit->hit);
  open_.push_back({&check, entry->second, stop.questions.size()});
  stop.questions.push_back(
      {value_kind(program, check.variable), program.regions[check.variable].name});
  if (check.owner)
    return;
  for (const StoragePiece& piece : check.location.pieces)
    if (is_in_machine(piece))
      stop.questions.push_back({ask::Question::Kind::command, command_to_fetch(piece)});
  check.evidence = "The debugger did not reach the same stop a second time.";
}

void EvidenceSearch::settle(const ask::Replies& replies) const {
  for (const OpenCheck& open : open_)
    for (const ask::Visit& visit : replies.visits)
      if (const ask::Visit& first = *open.check->visit;
          visit.stop == open.stop && visit.hit == first.hit &&
          is_same_instruction(visit.frames[0].pc, first.frames[0].pc))
        settle(open, visit);
}

void EvidenceSearch::settle(const OpenCheck& open, const ask::Visit& visit) const {
  Check& check = *open.check;
  const SourceType& type = accounts_.type_of(check.variable);
  const ask::Answer* answer = &visit.answers[open.first_question];
  check.varies = check.truth == Truth::wrong && answer->text != answer_of(accounts_, check).text;
  if (check.owner)
    return;
  const recording::Value bytes = assemble(check.location, answer + 1, type.size);
  const ShownValue located = shown_from_bytes(bytes, type);
  const ShownValue shown = answer->kind == ask::Answer::Kind::value
                               ? accounts_.read(*answer, check.variable)
                               : ShownValue();
  bool is_located_right = false, is_shown_right = false, lacks_part = false;
  std::string located_text;
  visit_moments(accounts_.recording, check.moments, [&](std::size_t at, const Playback& playback) {
    const auto compare = [&](const ShownValue& value) {
      return compare_shown(value, playback.read(check.variable), playback, check.variable,
                           accounts_.addresses);
    };
    const Agreement agreement = compare(located);
    is_located_right = is_located_right || agreement == Agreement::same;
    lacks_part = lacks_part || agreement == Agreement::missing;
    is_shown_right = is_shown_right ||
                     (shown.form == ShownValue::Form::scalars && compare(shown) == Agreement::same);
    if (at == 0)
      located_text =
          type.kind == SourceType::Kind::pointer
              ? fmt::format("{:#x}", located.scalars[0].bits)
              : format_value(playback, accounts_.recording.program.regions[check.variable].type,
                             bytes);
  });

  // Memory may lie elsewhere in this second run, so only the debugger's reading of a pointer
  // counts.
  const bool is_misread_pointer = has_pointers(located) && !lacks_part && located != shown;
  if (is_misread_pointer || (is_located_right && !is_shown_right && located != shown))
    blame(check, known::Owner::debugger,
          "Its location in the DWARF leads to " + located_text + ".");
  else if (!check.doubt.empty())
    return;
  else if (is_located_right)
    check.evidence = "In a second run, the debugger showed it rightly.";
  else
    blame(check, known::Owner::runtime,
          lacks_part ? "Its location in the DWARF leaves some of it out, or cannot be read."
                     : "Its location in the DWARF leads to " + located_text + ".");
}

} // namespace cldbg::audit
