#include "lib/observe/instrument/recorded_builtins.hpp"

#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <charconv>
#include <fmt/core.h>

namespace cldbg::instrument {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

// "add" for atomic_add, atom_add and atomic_fetch_add_explicit; empty for what is no atomic.
std::string_view atomic_operation(std::string_view name) {
  if (name.ends_with("_explicit"))
    name.remove_suffix(std::string_view("_explicit").size());
  for (const std::string_view prefix : {"atomic_fetch_", "atomic_", "atom_"})
    if (name.starts_with(prefix))
      return name.substr(prefix.size());
  return {};
}

// The new value, from the old one and the operands. Sums are unsigned, as they may wrap.
const std::map<std::string_view, std::string_view> atomic_results = {
    {"add", "(ulong){0} + {1}"},
    {"sub", "(ulong){0} - {1}"},
    {"inc", "(ulong){0} + 1"},
    {"dec", "(ulong){0} - 1"},
    {"min", "{0} < {1} ? {0} : {1}"},
    {"max", "{0} > {1} ? {0} : {1}"},
    {"and", "{0} & {1}"},
    {"or", "{0} | {1}"},
    {"xor", "{0} ^ {1}"},
    {"xchg", "{1}"},
    {"exchange", "{1}"},
    {"cmpxchg", "{0} == {1} ? {2} : {0}"},
};

class BuiltinCall {
public:
  BuiltinCall(CXCursor call, bool is_result_used, LogCalls& calls, ExpressionEdits& edits)
      : call_(call), name_(name_of(call)), is_result_used_(is_result_used), calls_(calls),
        edits_(edits), arguments_(operands_of(call)) {
    arguments_.erase(arguments_.begin());
  }

  void record() {
    if (name_.starts_with("write_image"))
      return record_pixel();
    if (name_ == "sub_group_barrier")
      return follow(calls_.value(calls_.add_point({.kind = Point::Kind::sub_group_barrier}),
                                 "get_sub_group_id()", "0"));
    const std::string_view operation = atomic_operation(name_);
    if (calls_.logs_reads && (operation == "load" || name_.starts_with("vload")))
      return record_load();
    if (calls_.logs_reads && name_.starts_with("read_image"))
      return log_result(Point::Kind::read);
    if (calls_.logs_reads && name_.find("group_") != name_.npos && !name_.starts_with("get_") &&
        std::ranges::none_of(arguments_, may_be_written))
      log_result(Point::Kind::collective);
    if (operation == "load" ||
        is_one_of(name_, {"printf", "to_global", "to_local", "to_private", "get_fence"}))
      return;
    if (std::ranges::none_of(arguments_, may_be_written))
      return require_no_effect();
    if (operation.starts_with("compare_exchange"))
      return record_compare_exchange();
    if (name_.starts_with("vstore"))
      return record_vector_store();
    if (is_one_of(name_, {"async_work_group_copy", "async_work_group_strided_copy"}))
      return record_async_copy();
    if (const auto result = atomic_results.find(operation); result != atomic_results.end())
      if (!is_floating(recording::scalar_of(target_type(0)).value()) || result->second == "{1}")
        return record_atomic(result->second);
    if (!operation.empty() ||
        is_one_of(name_, {"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"}))
      return record_pointer_results(!operation.empty());
    throw calls_.error_at(span_of(call_).begin,
                          "cannot record what '" + name_ + "' writes through its pointer");
  }

private:
  static bool may_be_written(CXCursor argument) {
    const auto target = pointee_of(argument);
    return target && target->space != AddressSpace::constant &&
           !clang_isConstQualifiedType(clang_getCanonicalType(target->type));
  }

  // A function that gives a value and can write through no pointer only computes, unless it uses a
  // pipe or a queue. One without a value is called for some effect.
  void require_no_effect() const {
    const bool writes_nothing =
        name_.ends_with("_fence") ||
        is_one_of(name_, {"prefetch", "__builtin_prefetch", "__builtin_assume", "__builtin_trap",
                          "__builtin_unreachable"});
    if (name_.find("_pipe") != name_.npos || name_.starts_with("enqueue_") ||
        name_.ends_with("_event") || (layout_of_value(call_).name == "void" && !writes_nothing))
      throw calls_.error_at(span_of(call_).begin, "cannot record what '" + name_ + "' does");
  }

  SourceType target_type(std::size_t argument) const {
    return layout_of(pointee_of(arguments_.at(argument)).value().type, call_);
  }

  // Where the pointer leads before a conversion to a generic one.
  AddressSpace target_space(std::size_t argument) const {
    const auto written = pointee_of(without_transparent(arguments_[argument]));
    return written ? written->space : AddressSpace::private_memory;
  }

  Id add_point(Point::Kind kind, std::size_t argument) {
    return calls_.add_point({.kind = kind,
                             .space = target_space(argument),
                             .type = calls_.add_type(target_type(argument)),
                             .operands = {extent_of(call_)}});
  }

  std::string capture(std::size_t argument) {
    return edits_.capture(arguments_.at(argument), layout_of_value(arguments_.at(argument)).name);
  }

  void follow(const std::string& calls) {
    const std::string type = layout_of_value(call_).name;
    edits_.follow(call_, is_result_used_ && type != "void" ? type : "", calls);
  }

  void record_pixel() {
    const auto image = read_lvalue(calls_.unit, arguments_.at(0));
    if (!image || !image->starts_at_variable())
      throw calls_.error_at(span_of(call_).begin, "cannot tell which image this writes");
    const std::size_t dimensions = layout_of_value(arguments_.at(1)).count;
    const std::string place = capture(1);
    std::string where = "(ulong)(uint)" + place + (dimensions > 0 ? ".x" : "");
    unsigned shift = 0;
    for (std::size_t at = 1; at < std::min<std::size_t>(dimensions, 3); ++at)
      where += fmt::format(" | (ulong){}.s{} << {}", place, at,
                           shift += recording::coordinate_bits[at - 1]);
    const Id point = calls_.add_point({.kind = Point::Kind::pixel,
                                       .region = calls_.region_of(image->root),
                                       .operands = {extent_of(call_)}});
    follow(calls_.object(point, where, layout_of_value(arguments_.back()),
                         capture(arguments_.size() - 1)));
  }

  std::size_t lanes_in_name() const {
    std::size_t count = 1;
    if (const std::size_t digit = name_.find_first_of("123456789"); digit != name_.npos)
      std::from_chars(&name_[digit], name_.data() + name_.size(), count);
    return count;
  }

  // Of a vload or a vstore, whose last two arguments are an index and a pointer.
  std::string first_lane() {
    const std::size_t count = lanes_in_name();
    const std::size_t stride = count == 3 && name_.find("a_half") != name_.npos ? 4 : count;
    const std::string index = capture(arguments_.size() - 2);
    return fmt::format("({} + {} * {})", edits_.capture_pointer(arguments_.back()), index, stride);
  }

  void record_vector_store() {
    const std::string start = first_lane();
    follow(calls_.bytes(add_point(Point::Kind::write, 2), "(ulong)" + start, target_space(2), start,
                        lanes_in_name() * target_type(2).size));
  }

  void log_result(Point::Kind kind) {
    follow(
        calls_.value(calls_.add_point({.kind = kind, .operands = {extent_of(call_)}}), "0", "0"));
  }

  void record_load() {
    const bool is_vector = name_.starts_with("vload");
    const std::string start = is_vector ? first_lane() : edits_.capture_pointer(arguments_.at(0));
    const Id point = add_point(Point::Kind::read, is_vector ? 1 : 0);
    for (Id lane = 0; lane < lanes_in_name(); ++lane)
      calls_.point(point).lanes.push_back(lane);
    follow(calls_.value(point, "(ulong)" + start, "0"));
  }

  void record_async_copy() {
    const std::string to = edits_.capture_pointer(arguments_.at(0));
    const std::string from = edits_.capture_pointer(arguments_.at(1));
    const std::string count = capture(2);
    const std::string stride = name_ == "async_work_group_strided_copy" ? capture(3) : "1";
    const bool gathers = target_space(0) == AddressSpace::local;
    const Id point = add_point(Point::Kind::async_copy, 0);
    calls_.point(point).form = Point::Form::bytes;
    follow(fmt::format("{}(__cldbg_log, {}, (ulong){}, {}, {}, {}, {}, {})",
                       calls_.copy_function(target_space(1)), point, to, gathers ? "1" : stride,
                       from, gathers ? stride : "1", count, target_type(0).size));
  }

  // BOTH holds the new value and the old one.
  std::string log_atomic(Point::Kind kind, const std::string& target, const std::string& both) {
    const Id point = add_point(kind, 0);
    calls_.point(point).is_result_used = is_result_used_;
    calls_.point(point).is_sum = is_one_of(atomic_operation(name_), {"add", "sub", "inc", "dec"});
    return calls_.bytes(point, "(ulong)" + target, AddressSpace::private_memory, "&" + both,
                        2 * target_type(0).size);
  }

  // The second argument points to the expected value. It holds the old one afterwards.
  void record_compare_exchange() {
    const SourceType type = target_type(0);
    const std::string target = edits_.capture_pointer(arguments_.at(0));
    const std::string expected = edits_.capture_pointer(arguments_.at(1));
    const std::string wanted = edits_.capture(arguments_.at(2), type.name);
    const std::string succeeds = calls_.temporary("int"), both = calls_.temporary(type.name + "2");
    const std::string success = log_atomic(Point::Kind::atomic, target, both);
    const std::string failure = log_atomic(Point::Kind::failed_exchange, target, both);
    const std::string update = calls_.bytes(add_point(Point::Kind::write, 1), "(ulong)" + expected,
                                            AddressSpace::private_memory, "&" + both, type.size);
    edits_.wrap(
        call_,
        {"(" + succeeds + " = ",
         fmt::format(", {0} = ({1}2)({2} ? {3} : *{4}, *{4}), {2} ? ({5}) : ({6}, {7}), (bool){2})",
                     both, type.name, succeeds, wanted, expected, success, failure, update)});
  }

  void record_atomic(std::string_view result) {
    const SourceType type = target_type(0);
    const std::string target = edits_.capture_pointer(arguments_[0]);
    const auto operand = [&](std::size_t at) {
      const bool is_needed = result.find(fmt::format("{{{}}}", at)) != result.npos;
      return is_needed ? edits_.capture(arguments_.at(at), type.name) : "";
    };
    const std::string first = operand(1), second = operand(2);
    const std::string old = calls_.temporary(type.name), both = calls_.temporary(type.name + "2");
    std::string log = log_atomic(Point::Kind::atomic, target, both);
    if (atomic_operation(name_) == "cmpxchg")
      log = fmt::format("{} == {} ? ({}) : ({})", old, first, log,
                        log_atomic(Point::Kind::failed_exchange, target, both));
    edits_.wrap(call_, {"(" + old + " = ",
                        fmt::format(", {0} = ({1}2)(({1})({2}), {3}), {4}{5})", both, type.name,
                                    fmt::format(fmt::runtime(result), old, first, second), old, log,
                                    is_result_used_ ? ", " + old : "")});
  }

  // What they point to is read back after the call.
  void record_pointer_results(bool is_atomic) {
    std::string calls;
    for (std::size_t at = 0; at < arguments_.size(); ++at)
      if (may_be_written(arguments_[at])) {
        const std::string target = edits_.capture_pointer(arguments_[at]);
        const Id point = add_point(Point::Kind::write, at);
        calls_.point(point).is_result_used = is_atomic && is_result_used_;
        calls +=
            (calls.empty() ? "" : ", ") +
            calls_.bytes(point, "(ulong)" + target, target_space(at), target, target_type(at).size);
      }
    follow(calls);
  }

  CXCursor call_;
  std::string name_;
  bool is_result_used_;
  LogCalls& calls_;
  ExpressionEdits& edits_;
  std::vector<CXCursor> arguments_;
};

} // namespace

void record_builtin(CXCursor call, bool is_result_used, LogCalls& calls, ExpressionEdits& edits) {
  BuiltinCall(call, is_result_used, calls, edits).record();
}

} // namespace cldbg::instrument
