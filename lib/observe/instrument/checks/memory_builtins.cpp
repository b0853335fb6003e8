// The built-in functions that read or write memory.
#include "lib/observe/instrument/checks/builtins.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <fmt/core.h>

namespace cldbg::instrument::checker {
namespace {

// "(a) && (b)", of which each may be empty.
std::string both(const std::string& one, const std::string& other) {
  return one.empty() || other.empty() ? one + other : one + " && " + other;
}

} // namespace

// Before a conversion to a generic pointer, the space is still known.
Target BuiltinCall::pointed_to(std::size_t argument, const std::string& offset) {
  const CXCursor written = without_transparent(cursors_.at(argument));
  const bool keeps_type = clang_getCursorType(written).kind == CXType_Pointer &&
                          clang_Type_getSizeOf(pointee_of(written).value().type) ==
                              clang_Type_getSizeOf(pointee_of(cursors_[argument]).value().type);
  Target target =
      memory_.pointed_to(arguments_[argument], keeps_type ? written : cursors_[argument], offset);
  target.cursor = call_;
  return target;
}

Value BuiltinCall::vector_access(bool stores) {
  std::size_t count = 1;
  if (const std::size_t digit = name_.find_first_of("123456789"); digit != name_.npos)
    std::from_chars(&name_[digit], name_.data() + name_.size(), count);
  const bool is_aligned = name_.find("a_half") != name_.npos;
  const std::size_t stride = is_aligned ? std::bit_ceil(count) : count;
  const Value& index = arguments_.at(stores);
  memory_.require_written(index, {}, call_, "uses an uninitialised address or index");
  if (Value& pointer = arguments_.back(); !pointer.whole_object.empty())
    pointer.object = pointer.whole_object;
  Target target = pointed_to(arguments_.size() - 1, fmt::format("({} * {})", index.text, stride));
  const SourceType lane = target.type;
  target.type = {
      .kind = SourceType::Kind::vector, .size = count * lane.size, .count = count, .parts = {lane}};
  target.alignment = is_aligned ? stride * lane.size : lane.size;
  const std::string valid = memory_.guard(target, stores ? SiteRole::write : SiteRole::read);
  if (!stores) {
    const std::string mask = program_.follows_values() ? code_.hold("uint", "0") : "";
    Value result = call_if(valid, [&] {
      if (const std::string own = memory_.note_read(target); !own.empty())
        code_.step(mask + " = " + own);
    });
    result.unwritten = mask;
    return result;
  }
  const bool stores_halves = name_.find("_half") != name_.npos;
  const std::string bytes = code_.temporary(stores_halves ? "ushort16" : types_[0].name);
  code_.step(stores_halves
                 ? fmt::format("{}({}, 0, (__private half*)&{})", name_, arguments_[0].text, bytes)
                 : bytes + " = " + arguments_[0].text);
  return call_if(valid, [&] { memory_.note_write(target, arguments_[0], bytes); });
}

checks::Site::Scope BuiltinCall::scope_of_atomic(AddressSpace space) {
  using Scope = checks::Site::Scope;
  if (spelling_of(clang_getCursorType(cursors_.back())).find("memory_scope") == std::string::npos)
    return Scope::device;
  const std::string name = name_of(without_transparent(cursors_.back()));
  if (!name.starts_with("memory_scope_") || !expressions_.is_constant(cursors_.back()))
    code_.step(fmt::format("__cldbg_note_scope({}, {:d})", arguments_.back().text,
                           space == AddressSpace::local));
  if (name == "memory_scope_sub_group") {
    program_.know_sub_groups();
    return Scope::sub_group;
  }
  return name == "memory_scope_work_group" ? Scope::group : Scope::device;
}

Value BuiltinCall::atomic() {
  const auto has = [&](std::string_view word) { return name_.find(word) != name_.npos; };
  const auto says = [&](std::string_view word) {
    return std::ranges::count(program_.unit.tokens(span_of(call_)), word, &Token::text);
  };
  const bool is_fence = name_ == "atomic_work_item_fence";
  const bool is_c11 = has("fetch") || has("exchange") || has("load") || has("flag") || is_fence;
  const bool is_relaxed = says("memory_order_relaxed") + says("memory_order_release") >
                          (has("compare_exchange") ? 1 : 0);
  const bool gives_value =
      result_type_.name != "void" && !clang_equalCursors(call_, expressions_.discarded);
  if (is_c11 && !is_relaxed && (gives_value || is_fence)) {
    program_.turn_on("acquires");
    program_.plan.has_group_state = true;
    code_.step("__cldbg_group_at(__cldbg_me->state, __cldbg_me->group)->has_acquired = 1");
  }
  require_written_arguments();
  if (is_fence)
    return call_if("");

  Target target = pointed_to(0);
  target.scope = scope_of_atomic(target.space);
  std::string valid = memory_.guard(target, has("load") ? SiteRole::read : SiteRole::write);
  std::optional<Target> expected;
  if (has("compare_exchange"))
    valid = both(valid, memory_.guard(expected.emplace(pointed_to(1)), SiteRole::write));
  const bool replaces = has("store") || has("clear") || has("_xchg") || has("atomic_exchange");
  const bool only_writes = has("store") || has("clear") || has("init");
  if (!only_writes && !has("load"))
    memory_.require_right(target, SiteRole::read);
  const std::string mask = program_.follows_values() ? code_.hold("uint", "0") : "";
  const auto note = [&](const std::string& unwritten) {
    if (!unwritten.empty())
      code_.step(mask + " |= " + unwritten);
  };
  const std::string how = "__cldbg_atomic";
  const auto note_read = [&] { note(memory_.note_read(target, how)); };
  const auto note_write = [&] {
    note(memory_.note_write(target, {}, "", replaces ? how : how + " | __cldbg_updates"));
  };
  const bool compares = expected || has("cmpxchg");
  Value result = call_if(valid, [&] {
    if (expected)
      note(memory_.note_read(*expected));
    else if (has("load"))
      note_read();
    else if (has("init"))
      memory_.note_write(target, {}, code_.hold(types_.at(1).name, arguments_[1].text));
    else if (!compares)
      note_write();
  });
  if (compares) // An exchange that fails only reads.
    memory_.when(valid, [&] {
      const std::string succeeded = result.text + (expected ? "" : " == " + arguments_.at(1).text);
      const std::string writing = code_.apart(note_write);
      code_.step(succeeded + " ? " + writing + " : " + code_.apart(note_read));
    });
  if (program_.knows_buffers && !replaces && !only_writes && !has("load"))
    memory_.require_written_in_global(target, {.unwritten = mask});
  result.unwritten = result.text.empty() ? "" : mask;
  return result;
}

// Such as sincos, whose last argument points to a further result.
Value BuiltinCall::second_result() {
  Target target = pointed_to(arguments_.size() - 1);
  Value second;
  for (std::size_t at = 0; at + 1 < arguments_.size(); ++at)
    second.unwritten = either(second.unwritten, arguments_[at].unwritten);
  const std::string valid = memory_.guard(target, SiteRole::write);
  second.text = code_.temporary(target.type.name);
  arguments_.back().text = "&" + second.text;
  Value result = call_if("");
  memory_.store(target, valid, second);
  result.unwritten = second.unwritten;
  return result;
}

// An event has no object, so only a list that is named in the call has a known length.
Value BuiltinCall::wait() {
  CXCursor list = without_transparent(cursors_.at(1));
  const bool is_one =
      list.kind == CXCursor_UnaryOperator && operator_of(program_.unit, list) == "&";
  if (is_one)
    list = without_transparent(operands_of(list).at(0));
  const std::string count = code_.hold("int", arguments_.at(0).text);
  if (list.kind == CXCursor_DeclRefExpr && (is_one || is_array(list))) {
    const std::string length = fmt::format("(int)(sizeof {} / sizeof(event_t))", name_of(list));
    code_.step(
        fmt::format("{0} > {1} ? (void)({0} = {1}, __cldbg_find({2})) : (void)0", count, length,
                    invalid_read_site("waits for more events than " + name_of(list) + " has")));
  }
  program_.turn_on("has_copies");
  if (!program_.allowed.allows(FaultKind::divergence, program_.line_of(call_)))
    code_.step(agreed(fmt::format("__cldbg_digest_of_events({}, (__private ulong*){})", count,
                                  arguments_[1].text)));
  meet();
  code_.step(
      fmt::format("__cldbg_wait(__cldbg_me, __cldbg_memory, {}, (__private ulong*){}, {}, {})",
                  count, arguments_[1].text, unwritten_argument_site(),
                  invalid_read_site("waits for an event that no copy has given")));
  return {};
}

// A copy that is invalid is made with no elements, so that its event can still be waited for.
Value BuiltinCall::async_copy() {
  require_written_arguments();
  const std::string count = arguments_.at(2).text = code_.hold("ulong", arguments_[2].text);
  const std::string stride = arguments_.size() == 5 ? arguments_[3].text : "1";
  Target to = pointed_to(0), from = pointed_to(1);
  memory_.regain_object(to);
  memory_.regain_object(from);
  std::string digest = "0ul";
  for (const std::string& part :
       {to.object + ".name", to.at, from.object + ".name", from.at, count, stride})
    digest = fmt::format("({} * 1000003 + {})", digest, part);
  code_.step(agreed(digest));
  meet();

  const bool gathers = to.space == AddressSpace::local;
  const std::string to_stride = gathers ? "1" : stride, from_stride = gathers ? stride : "1";
  const std::size_t size = to.type.size;
  memory_.when(count, [&] {
    const auto guard = [&](Target& target, SiteRole role, const std::string& step) {
      return memory_.guard(
          target, role,
          code_.hold("long", fmt::format("__cldbg_reach({}, {}, {})", count, step, size)));
    };
    const std::string can_write = guard(to, SiteRole::write, to_stride);
    const std::string can_read = guard(from, SiteRole::read, from_stride);
    code_.step(fmt::format("{0} = {1} && {2} && !__cldbg_me->is_stopped ? {0} : 0", count,
                           can_write, can_read));
  });
  program_.turn_on("has_copies");
  code_.step(fmt::format("__cldbg_find_if({} == __cldbg_unwritten_event, {})",
                         arguments_.back().text, unwritten_argument_site()));
  const std::string event =
      code_.hold("ulong", fmt::format("__cldbg_open_event(__cldbg_me, __cldbg_memory, {}, {})",
                                      arguments_.back().text,
                                      program_.site(FaultKind::divergence, call_,
                                                    "ends without waiting for this copy")));
  if (program_.uses_cells(AddressSpace::local)) {
    const std::size_t lane_size = lane_type(to.type).size;
    code_.step(fmt::format(
        "__cldbg_copy_cells(__cldbg_me, {}, {}, {} * {}, {}, {}, {} * {}, {}, {}, {}, {}, {}, {}, "
        "{})",
        to.object, to.at, to_stride, size, from.object, from.at, from_stride, size, count,
        lanes_in(to.type) * lane_size, std::countr_zero(lane_size), event,
        memory_.site_of(to, SiteRole::write), memory_.site_of(from, SiteRole::read),
        program_.site(FaultKind::uninitialised, call_,
                      "writes an uninitialised value to __global memory")));
  }
  arguments_.back().text = "0";
  code_.step(fmt::format("{0} = {1}, wait_group_events(1, &{0})",
                         code_.temporary("__cldbg_true_event"), call_text()));
  code_.step("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");
  return {event};
}

} // namespace cldbg::instrument::checker
