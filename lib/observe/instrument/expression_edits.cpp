#include "lib/observe/instrument/expression_edits.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/operators.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::instrument {
namespace {

using Step = Lvalue::Step;

std::string pointer_spelling(const Pointee& target) {
  std::string text = spelling_of(target.type);
  const std::string qualifier =
      space_of(target.type) == target.space ? "" : qualifier_of(target.space);
  if (const std::size_t bounds = text.find('['); bounds != text.npos)
    return text.insert(bounds, " " + qualifier + "(*)");
  return text + (qualifier.empty() ? "*" : " " + qualifier + "*");
}

// OUTER are the lanes that earlier selectors have left; none yet if it is empty.
std::vector<Id> select_lanes(const Step& step, const std::vector<Id>& outer) {
  // ".hi" of a 3-vector reaches its fourth lane, and compilers take ".x" of any vector.
  const bool has_letters = step.name.find_first_of("xyzwrgba") == 0;
  const int width = has_letters || step.distance == 3 ? 4 : static_cast<int>(step.distance);
  std::vector<Id> lanes;
  for (const Id lane : clc::selected_lanes(width, step.name))
    if (lane >= step.distance)
      lanes.push_back(recording::none);
    else
      lanes.push_back(outer.empty() ? lane : outer[lane]);
  return lanes;
}

} // namespace

void ExpressionEdits::wrap(CXCursor expression, Wrap wrap) {
  wraps_[expression].push_back(std::move(wrap));
}

std::vector<Wrap> ExpressionEdits::take_wraps(CXCursor expression) {
  const auto entry = wraps_.extract(expression);
  return entry ? entry.mapped() : std::vector<Wrap>();
}

std::string ExpressionEdits::capture(CXCursor expression, const std::string& type) {
  std::string name = calls_.temporary(type);
  wrap(expression, {name + " = (", ")"});
  return name;
}

std::string ExpressionEdits::capture_pointer(CXCursor expression) {
  // Before its conversion to a parameter's type, which may be generic.
  const CXCursor written = without_transparent(expression);
  const auto target = pointee_of(pointee_of(written) ? written : expression).value();
  if (written.kind == CXCursor_DeclRefExpr)
    return name_of(written);
  const std::string type = pointer_spelling(target);
  if (type.find("(unnamed") != type.npos || type.find("(anonymous") != type.npos)
    throw calls_.error_at(span_of(expression).begin,
                          "to record what this pointer leads to, give its struct a name");
  const std::string untyped = std::string(trim(qualifier_of(target.space) + " void*"));
  const std::string name = calls_.temporary(untyped);
  wrap(expression, {fmt::format("(({})({} = ({})(", type, name, untyped), ")))"});
  return fmt::format("(({}){})", type, name);
}

Location ExpressionEdits::locate(const Lvalue& lvalue, const SourceType& value) {
  Location location;
  std::vector<std::string> terms;
  if (lvalue.starts_at_variable()) {
    location.region = calls_.region_of(lvalue.root);
    location.space = calls_.plan.program.regions[location.region].space;
    location.text = name_of(lvalue.root);
  } else {
    location.space = pointee_of(lvalue.root).value().space;
    location.text = capture_pointer(lvalue.root);
    location.has_captures = true;
    terms.push_back("(ulong)" + location.text);
  }
  std::size_t offset = 0;
  for (const Step& step : lvalue.steps) {
    if (step.kind != Step::Kind::index) {
      location.text += "." + step.name;
      if (step.kind == Step::Kind::member)
        offset += step.distance;
      else
        location.lanes = select_lanes(step, location.lanes);
    } else if (!location.lanes.empty()) {
      throw calls_.error_at(span_of(step.index).begin, "cannot record a subscript of a swizzle");
    } else if (clang_Cursor_isNull(step.index)) {
      location.text += "[0]";
    } else {
      const std::string index = capture(step.index, "long");
      location.text += "[" + index + "]";
      location.has_captures = true;
      terms.push_back(fmt::format("{} * {}", index, step.distance));
    }
  }
  if (location.lanes.size() == 1 && location.lanes[0] != recording::none) {
    offset += location.lanes[0] * value.size;
    location.lanes.clear();
  }
  if (offset > 0 || terms.empty())
    terms.push_back(std::to_string(offset));
  for (const std::string& term : terms)
    location.where += (location.where.empty() ? "" : " + ") + term;
  return location;
}

void ExpressionEdits::follow(CXCursor expression, const std::string& type,
                             const std::string& calls) {
  if (type.empty())
    return wrap(expression, {"(", ", " + calls + ")"});
  const std::string result = calls_.temporary(type);
  wrap(expression, {"(" + result + " = ", ", " + calls + ", " + result + ")"});
}

} // namespace cldbg::instrument
