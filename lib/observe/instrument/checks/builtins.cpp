#include "lib/observe/instrument/checks/builtins.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::instrument::checker {

Value checked_builtin(CXCursor call, Expressions& expressions) {
  return BuiltinCall(call, expressions).check();
}

BuiltinCall::BuiltinCall(CXCursor call, Expressions& expressions)
    : call_(call), name_(name_of(call)), result_type_(layout_of_value(call)),
      expressions_(expressions), program_(expressions.program), code_(expressions.code),
      memory_(expressions.memory), cursors_(operands_of(call)) {
  if (clang_getCursorReferenced(call).kind != CXCursor_FunctionDecl)
    throw program_.refusal(call, "a call of a block");
  cursors_.erase(cursors_.begin());
  for (const CXCursor cursor : cursors_) {
    const SourceType& type = types_.emplace_back(layout_of_value(cursor));
    const bool is_number =
        type.kind == SourceType::Kind::scalar || type.kind == SourceType::Kind::vector;
    Value& argument = arguments_.emplace_back();
    // printf's format must stay a literal.
    if (name_ == "printf" && without_transparent(cursor).kind == CXCursor_StringLiteral)
      argument.text = expressions.program.as_written(cursor);
    else
      argument = expressions.value(cursor);
    if (is_number)
      argument.text = expressions.is_constant(cursor) ? "((" + type.name + ")" + argument.text + ")"
                                                      : code_.hold(type.name, argument.text);
  }
}

bool BuiltinCall::is_one_of(std::initializer_list<std::string_view> names) const {
  return std::ranges::find(names, name_) != names.end();
}

Value BuiltinCall::check() {
  if (name_.starts_with("vload") || name_.starts_with("vstore"))
    return vector_access(name_.starts_with("vstore"));
  if (name_.starts_with("atom_") || name_.starts_with("atomic_"))
    return atomic();
  if (is_one_of({"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"}))
    return second_result();
  if (is_one_of({"async_work_group_copy", "async_work_group_strided_copy"}))
    return async_copy();
  if (name_.starts_with("read_image") || name_.starts_with("write_image"))
    return image_access(name_.starts_with("write"));
  if (is_one_of({"to_global", "to_local", "to_private"})) {
    Value pointer = arguments_.at(0);
    pointer.text = call_text();
    pointer = expressions_.held(pointer, call_);
    code_.step(fmt::format("{0} = {1} ? {0} : __cldbg_null_object", pointer.object, pointer.text));
    return pointer;
  }
  const bool takes_pointer =
      std::ranges::count(types_, SourceType::Kind::pointer, &SourceType::kind);
  if ((takes_pointer && !is_one_of({"printf", "prefetch", "get_fence", "wait_group_events"})) ||
      result_type_.kind == SourceType::Kind::pointer || name_.find("pipe") != name_.npos ||
      name_.starts_with("enqueue_") || name_.find("_block_") != name_.npos)
    throw program_.refusal(call_, "what '" + name_ + "' does to memory");
  if (together_in_builtin(name_) != Together::no || name_.find("sub_group_") != name_.npos)
    return collective();
  if (name_ != "printf" && result_type_.name != "void")
    return computation();
  program_.plan.is_repeatable &= name_ != "printf";
  require_written_arguments();
  return call_if("");
}

std::size_t BuiltinCall::invalid_read_site(const std::string& deed) {
  return program_.site({.role = SiteRole::read, .deed = deed, .place = program_.line_of(call_)});
}

std::size_t BuiltinCall::unwritten_argument_site() {
  return program_.site(FaultKind::uninitialised, call_,
                       "passes an uninitialised value to " + name_);
}

void BuiltinCall::require_written_arguments() {
  for (std::size_t at = 0; at < arguments_.size(); ++at)
    memory_.require_written(arguments_[at], types_[at], call_,
                            "passes an uninitialised value to " + name_);
}

std::string BuiltinCall::call_text() const {
  std::string text;
  for (const Value& argument : arguments_)
    text += (text.empty() ? "" : ", ") + argument.text;
  return name_ + "(" + text + ")";
}

Value BuiltinCall::call_if(const std::string& valid, const std::function<void()>& before,
                           const std::function<void()>& after) {
  Value result = {result_type_.name == "void" ? "" : code_.temporary(result_type_.name)};
  if (!valid.empty() && !result.text.empty())
    code_.step(result.text + " = 0");
  memory_.when(valid, [&] {
    if (before)
      before();
    code_.step((result.text.empty() ? "" : result.text + " = ") + call_text());
    if (after)
      after();
  });
  return result;
}

// Only the lanes that are chosen count.
std::string BuiltinCall::selection_mask() {
  const Value& test = arguments_.at(2);
  if (arguments_[0].unwritten.empty() && arguments_[1].unwritten.empty())
    return test.unwritten;
  const std::string chosen =
      code_.hold("uint", lanes_in(types_[2]) == 1 ? "__cldbg_any(" + test.text + ")"
                                                  : sign_mask(test.text, types_[2]));
  return fmt::format("({0} | (~{1} & {2}) | ({1} & {3}))", or_zero(test.unwritten), chosen,
                     or_zero(arguments_[0].unwritten), or_zero(arguments_[1].unwritten));
}

std::string BuiltinCall::shuffle_mask() {
  const std::size_t width = types_.at(0).count, sources = arguments_.size() - 1;
  std::string all = lanes_of(arguments_[0].unwritten, types_[0]);
  if (sources == 2 && !arguments_[1].unwritten.empty())
    all = either(all, fmt::format("({} << {})", arguments_[1].unwritten, width));
  std::vector<std::string> lanes;
  for (std::size_t lane = 0; lane < result_type_.count; ++lane)
    lanes.push_back(fmt::format("{}.s{:x} % {}", arguments_.back().text, lane, width * sources));
  return either(all.empty() ? "" : selected_mask(code_.hold("uint", all), lanes),
                arguments_.back().unwritten);
}

Value BuiltinCall::computation() {
  if (name_.starts_with("convert_") && name_.find("_sat") == name_.npos)
    arguments_.at(0) = expressions_.converted(arguments_[0], types_[0], result_type_, call_);
  Value result = call_if("");
  if (name_ == "select") {
    result.unwritten = selection_mask();
  } else if (name_ == "shuffle" || name_ == "shuffle2") {
    result.unwritten = shuffle_mask();
  } else {
    const bool mixes_lanes =
        lanes_in(result_type_) == 1 || is_one_of({"cross", "normalize", "fast_normalize"});
    for (std::size_t at = 0; at < arguments_.size(); ++at) {
      std::string mask = arguments_[at].unwritten;
      if (!mask.empty() && mixes_lanes && lanes_in(types_[at]) > 1)
        mask =
            "__cldbg_any(" + (name_ == "cross" ? mask + " & 7" : lanes_of(mask, types_[at])) + ")";
      result.unwritten = either(result.unwritten, mask);
    }
  }
  return result;
}

// The first work-item's value of OWN. If another has a different one, meet() reports that.
std::string BuiltinCall::agreed(const std::string& own) {
  const std::size_t fork = program_.site(
      {.kind = FaultKind::divergence, .role = SiteRole::fork, .place = program_.line_of(call_)});
  return agreement(program_, together_in_builtin(name_), own, fork, span_of(call_).end);
}

void BuiltinCall::require_uniform(std::size_t argument) {
  if (const std::string& own = arguments_.at(argument).text;
      !expressions_.is_constant(cursors_[argument]) &&
      !program_.allowed.allows(FaultKind::divergence, program_.line_of(call_)))
    code_.step(own + " = " + agreed(own));
}

void BuiltinCall::require_broadcaster(std::size_t argument) {
  require_uniform(argument);
  std::string& id = arguments_[argument].text;
  id = code_.hold(types_[argument].name, id);
  const std::string size = name_ == "sub_group_broadcast"
                               ? "get_sub_group_size()"
                               : fmt::format("get_local_size({})", argument - 1);
  code_.step(fmt::format(
      "{0} >= {1} ? (void)({0} = __cldbg_find({2})) : (void)0", id, size,
      invalid_read_site("takes a value from a work-item that its group does not have")));
}

void BuiltinCall::meet() {
  if (together_in_builtin(name_) == Together::no)
    return;
  const std::string what = name_.ends_with("barrier") ? "a barrier" : name_;
  code_.step(
      fmt::format("__cldbg_meet(__cldbg_me, {})",
                  program_.site(FaultKind::divergence, call_,
                                "reaches " + what + " that not all of its group reach alike")));
}

// The work-item of the sub-group that a shuffle of one value takes it from. Empty for other calls.
std::string BuiltinCall::shuffled_lane() const {
  const std::string own = "get_sub_group_local_id()", other = arguments_.back().text;
  if (name_.ends_with("sub_group_shuffle"))
    return other;
  if (name_.ends_with("sub_group_shuffle_xor"))
    return own + " ^ " + other;
  if (name_ == "sub_group_shuffle_up")
    return own + " - " + other;
  return name_ == "sub_group_shuffle_down" ? own + " + " + other : "";
}

Value BuiltinCall::collective() {
  if (name_.ends_with("barrier"))
    require_uniform(0);
  for (std::size_t at = 1;
       is_one_of({"work_group_broadcast", "sub_group_broadcast"}) && at < arguments_.size(); ++at)
    require_broadcaster(at);
  if (name_ == "wait_group_events")
    return wait();
  meet();
  if (name_.ends_with("barrier")) {
    require_written_arguments();
    const bool is_whole_group = name_ != "sub_group_barrier";
    if (!is_whole_group)
      program_.know_sub_groups();
    code_.step(
        fmt::format("__cldbg_tick(__cldbg_me, {}, {:d})", arguments_.at(0).text, is_whole_group));
    arguments_[0].text += " | __cldbg_fence_of_cells";
    return call_if("");
  }
  // These hand one work-item's value on, so the others need have none. Its mask goes the same way.
  const bool hands_on =
      name_.find("broadcast") != name_.npos || name_.find("shuffle") != name_.npos;
  if (!hands_on || !program_.follows_values()) {
    require_written_arguments();
    return call_if("");
  }
  Value result = call_if("");
  const bool has_two_values =
      is_one_of({"intel_sub_group_shuffle_up", "intel_sub_group_shuffle_down"});
  for (std::size_t at = 0; at < (has_two_values ? 2 : 1); ++at)
    arguments_.at(at) = {"(uint)" + or_zero(arguments_[at].unwritten)};
  require_written_arguments();
  result.unwritten = code_.hold("uint", call_text());
  if (const std::string source = shuffled_lane(); !source.empty()) // Else the result is undefined.
    code_.step(fmt::format("{} |= __cldbg_any((uint)({}) >= get_sub_group_size())",
                           result.unwritten, source));
  return result;
}

} // namespace cldbg::instrument::checker
