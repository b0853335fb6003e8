// The built-in functions that read or write memory.
#include "lib/observe/instrument/checks/builtins.hpp"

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

// The queries for an image's size in each coordinate.
std::vector<const char*> sizes_of(const std::string& image, bool with_layers) {
  std::vector<const char*> sizes = {"width"};
  if (!image.starts_with("image1d"))
    sizes.push_back("height");
  if (image.starts_with("image3d"))
    sizes.push_back("depth");
  if (with_layers && image.find("array") != image.npos)
    sizes.push_back("array_size");
  return sizes;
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
  std::string valid = memory_.guard(target, has("load") ? SiteRole::read : SiteRole::write);
  std::optional<Target> expected;
  if (has("compare_exchange"))
    valid = both(valid, memory_.guard(expected.emplace(pointed_to(1)), SiteRole::write));
  const bool replaces = has("store") || has("clear") || has("_xchg") || has("atomic_exchange");
  const std::string mask = program_.follows_values() ? code_.hold("uint", "0") : "";
  const auto note = [&](const std::string& unwritten) {
    if (!unwritten.empty())
      code_.step(mask + " |= " + unwritten);
  };
  const auto note_read = [&] { note(memory_.note_read(target, "__cldbg_atomic")); };
  const auto note_write = [&] {
    note(memory_.note_write(target, {}, "",
                            replaces ? "__cldbg_atomic" : "__cldbg_atomic | __cldbg_updates"));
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
  result.unwritten = result.text.empty() ? "" : mask;
  return result;
}

// Such as sincos, whose last argument points to a further result.
Value BuiltinCall::second_result() {
  Target target = pointed_to(arguments_.size() - 1);
  Value second;
  for (std::size_t at = 0; at + 1 < arguments_.size(); ++at)
    second.unwritten = either(second.unwritten, arguments_[at].unwritten);
  Value result = call_if(memory_.guard(target, SiteRole::write), {}, [&] {
    memory_.note_write(target, second, code_.hold(target.type.name, target.text));
  });
  result.unwritten = second.unwritten;
  return result;
}

// A copy that is invalid is made with no elements, so that its event can still be waited for.
Value BuiltinCall::async_copy() {
  require_written_arguments();
  const std::string count = arguments_.at(2).text = code_.hold("ulong", arguments_[2].text);
  const std::string stride = arguments_.size() == 5 ? arguments_[3].text : "1";
  const unsigned scope = span_of(call_).end;
  const std::size_t fork = program_.site(
      {.kind = FaultKind::divergence, .role = SiteRole::fork, .place = program_.line_of(call_)});
  code_.step(agreement(program_, Together::group,
                       fmt::format("(((ulong){} * 1000003 + {}) * 1000003 + {}) * 1000003 + {}",
                                   arguments_[0].at, arguments_[1].at, count, stride),
                       fork, scope));
  meet();

  Target to = pointed_to(0), from = pointed_to(1);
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
  if (program_.uses_cells(AddressSpace::local)) {
    program_.turn_on("has_copies");
    const std::size_t lane_size = lane_type(to.type).size;
    code_.step(fmt::format(
        "__cldbg_copy_cells(__cldbg_me, {}, {}, {} * {}, {}, {}, {} * {}, {}, {}, {}, {}, {}, {})",
        to.object, to.at, to_stride, size, from.object, from.at, from_stride, size, count,
        lanes_in(to.type) * lane_size, std::countr_zero(lane_size),
        memory_.site_of(to, SiteRole::write), memory_.site_of(from, SiteRole::read),
        program_.site(FaultKind::uninitialised, call_,
                      "writes an uninitialised value to __global memory")));
    code_.step("barrier(__cldbg_fence_of_cells)");
  }
  code_.step(fmt::format(
      "__cldbg_me->open_copy = {}",
      program_.site(FaultKind::divergence, call_, "ends without waiting for this copy")));
  // A copy that is given an event shares it with an earlier copy, if there is one.
  bool is_given_event = false;
  for_each_descendant(clang_Cursor_getArgument(call_, arguments_.size() - 1),
                      [&](CXCursor it) { is_given_event |= it.kind == CXCursor_DeclRefExpr; });
  code_.step(is_given_event ? "__cldbg_me->open_events += __cldbg_me->open_events == 0"
                            : "++__cldbg_me->open_events");
  return call_if("");
}

// A sampler that clamps or repeats makes any coordinate valid, and every sampler clamps the layer.
Value BuiltinCall::image_access(bool writes) {
  const bool has_sampler = types_.at(1).kind == SourceType::Kind::sampler;
  const std::size_t place = has_sampler ? 2 : 1;
  const std::string& image = arguments_[0].text;
  const std::vector<const char*> sizes = sizes_of(types_[0].name, !has_sampler);
  if (const std::string mask = arguments_.at(place).unwritten; !mask.empty())
    arguments_[place].unwritten = fmt::format("({} & {})", mask, (1 << sizes.size()) - 1);
  if (writes && !arguments_.back().unwritten.empty()) // The image may lack the other channels.
    arguments_.back().unwritten = "(" + arguments_.back().unwritten + " & 1)";
  require_written_arguments();
  if (writes)
    code_.step(fmt::format(
        "__cldbg_find_if({}, {})", note_of_handle(cursors_[0], program_),
        program_.site(FaultKind::invalid_access, call_,
                      "writes the image " + image + ", which the kernel also gets for reading")));

  const std::string sampling = has_sampler ? note_of_handle(cursors_[1], program_) : "1";
  const std::size_t site = program_.site({.role = writes ? SiteRole::write : SiteRole::read,
                                          .deed = image,
                                          .place = program_.line_of(call_)});
  std::string inside;
  for (std::size_t at = 0; at < sizes.size(); ++at) {
    const std::string size = fmt::format("get_image_{}({})", sizes[at], image);
    std::string coordinate = arguments_[place].text;
    if (lanes_in(types_[place]) > 1)
      coordinate += fmt::format(".s{}", at);
    if (lane_type(types_[place]).name == "float")
      coordinate =
          fmt::format("convert_int_sat_rtn({} * ({} == 2 ? {} : 1))", coordinate, sampling, size);
    inside =
        both(inside, fmt::format("__cldbg_has_pixel({}, {}, {}, {})", coordinate, size, at, site));
  }
  return call_if(sampling == "0" ? "" : fmt::format("(!{} || ({}))", sampling, inside));
}

} // namespace cldbg::instrument::checker
