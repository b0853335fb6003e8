#include "lib/verify/audit/circumstances.hpp"

#include "lib/base/support/text.hpp"
#include "lib/observe/recording/layout.hpp"
#include "lib/opencl/clc/type.hpp"
#include "lib/verify/audit/hit_order.hpp"
#include "lib/verify/audit/place_checks.hpp"
#include "lib/verify/audit/stages.hpp"
#include "lib/verify/audit/variable_checks.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>
#include <map>

namespace cldbg::audit {
namespace {

template <AddressSpace space>
bool is_in_space(const Accounts& accounts, const Check& check) {
  return check.variable != recording::none &&
         accounts.recording.program.regions[check.variable].space == space;
}

bool is_struct_parameter(const Accounts& accounts, const Check& check) {
  return check.variable != recording::none &&
         accounts.recording.program.regions[check.variable].role ==
             recording::Region::Role::parameter &&
         (accounts.type_of(check.variable).kind == SourceType::Kind::structure ||
          accounts.type_of(check.variable).kind == SourceType::Kind::union_type);
}

bool is_integer(const Accounts& accounts, const Check& check) {
  if (check.variable == recording::none)
    return false;
  const auto scalar = recording::scalar_of(accounts.type_of(check.variable));
  return scalar && !is_floating(*scalar);
}

bool is_vector(const Accounts& accounts, const Check& check) {
  return check.variable != recording::none &&
         accounts.type_of(check.variable).kind == SourceType::Kind::vector;
}

bool is_on_barrier(const Accounts& accounts, const Check& check) {
  const auto& moments = accounts.lines[check.line].moments;
  if (moments.empty())
    return false;
  const auto& events = accounts.recording.histories[moments[0].work_item].events;
  return moments[0].position < events.size() &&
         events[moments[0].position].kind == recording::Event::Kind::barrier;
}

bool is_on_heading(const Accounts& accounts, const Check& check) {
  const recording::Site& site = accounts.site(check.line);
  const auto& heading = accounts.recording.program.functions[site.function].place;
  return heading.file == site.place.file && heading.line == site.place.line;
}

bool is_declared_later(const Accounts& accounts, const Check& check) {
  return check.declared_on > accounts.site(check.line).place.line;
}

bool is_on_jump(const Accounts& accounts, const Check& check) {
  const std::string_view word = first_word(accounts.recording.program, accounts.site(check.line));
  return word == "break" || word == "continue" || word == "goto";
}

bool is_on_branch(const Accounts& accounts, const Check& check) {
  const std::string_view word = first_word(accounts.recording.program, accounts.site(check.line));
  return word == "for" || word == "while" || word == "if" || word == "switch";
}

bool is_once_for_group(const Accounts& accounts, const Check& check) {
  return !is_copied(accounts, check.line) &&
         accounts.replies.breakpoints[check.line].hits * accounts.recording.histories.size() ==
             count_runs(accounts.lines[check.line]);
}

// On x86-64, an array of more than 16 bytes starts at a multiple of 16.
bool is_padded_element(const Accounts& accounts, const Check& check) {
  if (!is_shown_as_array(accounts, check) || check.moments[0].work_item == 0)
    return false;
  const SourceType& type = accounts.type_of(check.variable);
  return type.kind == SourceType::Kind::array && type.size > 16 && type.size % 16 != 0;
}

// An "if" or a "switch" whose first condition names nothing but types, as in a cast.
bool has_constant_condition(const Accounts& accounts, const Check& check) {
  const recording::Program& program = accounts.recording.program;
  const std::string_view word = first_word(program, accounts.site(check.line));
  if (word != "if" && word != "switch")
    return false;
  std::string text = program.text.substr(accounts.site(check.line).place.offset + word.size());
  text.resize(std::min(text.size(), text.find_first_of("{;\n|&")));
  std::ranges::replace_if(
      text, [](unsigned char letter) { return !std::isalnum(letter) && letter != '_'; }, ' ');
  return std::ranges::all_of(split(text, ' '), [](std::string_view token) {
    return token.empty() || std::isdigit(token[0]) || clc::find_type(token);
  });
}

bool is_in_register(const Accounts&, const Check& check) {
  const std::string& operations = check.location.operations;
  return operations.starts_with("DW_OP_reg") && operations.find(',') == std::string::npos;
}

// Only AVX-512 has vector registers of 64 bytes, or more than 16 of them.
bool is_in_avx512_register(const Accounts&, const Check& check) {
  return std::ranges::any_of(check.location.pieces, [](const StoragePiece& piece) {
    return piece.kind == StoragePiece::Kind::vector_register && piece.text.starts_with("xmm") &&
           (piece.size > 32 || std::stoul(piece.text.substr(3)) >= 16);
  });
}

bool is_in_memory(const Accounts&, const Check& check) {
  return check.location.pieces.size() == 1 &&
         check.location.pieces[0].kind == StoragePiece::Kind::memory;
}

bool is_indirect(const Accounts&, const Check& check) {
  return check.location.operations.ends_with("DW_OP_deref");
}

// The debugger cannot read the memory at an address that is the variable's own value.
bool is_value_as_address(const Accounts& accounts, const Check& check) {
  const std::size_t address = check.shown.find(" 0x");
  if (!is_integer(accounts, check) || address == std::string::npos)
    return false;
  const std::uint64_t shown = std::strtoull(check.shown.c_str() + address, nullptr, 16);
  const std::uint64_t recorded = std::strtoull(check.recorded.c_str(), nullptr, 10);
  return std::memcmp(&shown, &recorded, accounts.type_of(check.variable).size) == 0;
}

bool is_fixed_value(const Accounts& accounts, const Check& check) {
  return check.location.pieces.size() == 1 && !is_in_memory(accounts, check) &&
         check.location.operations.find("reg") == std::string::npos;
}

bool is_computed(const Accounts& accounts, const Check& check) {
  return check.location.operations.ends_with("DW_OP_stack_value") &&
         !is_fixed_value(accounts, check);
}

// Every write to VARIABLE, by any work-item.
std::vector<Moment> writes_to(const Recording& recording, Id variable) {
  std::vector<Moment> writes;
  for (std::uint32_t work_item = 0; work_item < recording.histories.size(); ++work_item) {
    Moment moment{work_item};
    for (const recording::Event& event : recording.histories[work_item].events) {
      ++moment.position;
      moment.barriers += event.kind == recording::Event::Kind::barrier ? 1 : 0;
      if (event.changes_region() && event.id == variable)
        writes.push_back(moment);
    }
  }
  return writes;
}

void apply_write(const Recording& recording, const Moment& write, recording::Value& copy) {
  const recording::History& history = recording.histories[write.work_item];
  const recording::Event& event = history.events[write.position - 1];
  const recording::Value data = data_of(history, event);
  copy.bytes.replace(event.offset, event.changed_size(), data.bytes, 0, event.changed_size());
  std::copy_n(data.states.begin(), event.changed_size(), &copy.states[event.offset]);
}

// Whether the debugger shows what a single copy of the variable would hold, if all work-items
// wrote to it in their turns.
bool is_one_copy(const Accounts& accounts, const Check& check) {
  if (check.visit == nullptr || !is_in_space<AddressSpace::private_memory>(accounts, check))
    return false;
  const ShownValue shown = accounts.read(answer_of(accounts, check), check.variable);
  if (!shown.has_scalars())
    return false;
  const HitOrders orders(accounts.recording);
  std::vector<Moment> writes = writes_to(accounts.recording, check.variable);
  const Line& line = accounts.lines[check.line];
  std::vector<Moment> moments = check.moments;
  for (const auto& order :
       orders.orders(line, accounts.replies.breakpoints[check.line].hits, {check.visit->hit}))
    moments.push_back(line.moments[order.front()]);
  bool fits = false;
  visit_moments(accounts.recording, moments, [&](std::size_t at, const Playback& playback) {
    for (std::size_t schedule = 0; schedule < orders.schedules() && !fits; ++schedule) {
      const auto time_of = [&](const Moment& moment) {
        return std::tuple(orders.turn_of(moment, schedule), moment.work_item, moment.position);
      };
      std::ranges::sort(writes, {}, time_of);
      auto copy = recording::Value::filled(accounts.type_of(check.variable).size,
                                           recording::ByteState::unwritten);
      for (const Moment& write : writes)
        if (time_of(write) < time_of(moments[at]))
          apply_write(accounts.recording, write, copy);
      fits = compare_shown(shown, copy, playback, check.variable, accounts.addresses) ==
             Agreement::same;
    }
  });
  return fits;
}

} // namespace

Circumstance find_circumstance(std::string_view word) {
  static const std::map<std::string_view, Circumstance> circumstances = {
      {"optimised", [](const Accounts& accounts, const Check&) { return accounts.is_optimised; }},
      {"unoptimised",
       [](const Accounts& accounts, const Check&) { return !accounts.is_optimised; }},
      {"private", is_in_space<AddressSpace::private_memory>},
      {"local", is_in_space<AddressSpace::local>},
      {"constant", is_in_space<AddressSpace::constant>},
      {"struct-parameter", is_struct_parameter},
      {"integer", is_integer},
      {"vector", is_vector},
      {"barrier", is_on_barrier},
      {"jump", is_on_jump},
      {"branch", is_on_branch},
      {"once-for-group", is_once_for_group},
      {"padded-element", is_padded_element},
      {"after-front-end",
       [](const Accounts&, const Check& check) { return check.lost != stage_names.front(); }},
      {"heading", is_on_heading},
      {"declared-later", is_declared_later},
      {"constant-condition", has_constant_condition},
      {"after-barrier",
       [](const Accounts&, const Check& check) {
         return !check.moments.empty() && check.moments[0].barriers > 0;
       }},
      {"renamed", [](const Accounts&, const Check& check) { return check.is_renamed; }},
      {"invalid-location",
       [](const Accounts&, const Check& check) {
         return check.location.kind == Storage::Kind::invalid;
       }},
      {"in-register", is_in_register},
      {"avx512-register", is_in_avx512_register},
      {"in-memory", is_in_memory},
      {"indirect", is_indirect},
      {"value-as-address", is_value_as_address},
      {"fixed-value", is_fixed_value},
      {"computed", is_computed},
      {"address-space",
       [](const Accounts&, const Check& check) {
         return check.location.operations.find("DW_OP_xderef") != std::string::npos;
       }},
      {"copied", [](const Accounts& accounts,
                    const Check& check) { return is_copied(accounts, check.line); }},
      {"later-copy", is_in_later_copy},
      {"unwritten", shows_unwritten},
      {"one-copy", is_one_copy}};
  const auto found = circumstances.find(word);
  return found != circumstances.end() ? found->second : nullptr;
}

} // namespace cldbg::audit
