// Lists in braces, whose parts give their marks to the places that they initialise.
#include "lib/observe/instrument/checks/expressions.hpp"
#include "lib/observe/instrument/rewriter.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::instrument::checker {
namespace {

struct Subobject {
  const SourceType* type;
  std::size_t offset = 0;
};

// An anonymous member has no name to be found by.
std::ptrdiff_t position_of(CXCursor field) {
  const auto fields = fields_of(clang_getCursorType(clang_getCursorSemanticParent(field)));
  return std::ranges::find_if(fields, [&](CXCursor it) { return clang_equalCursors(it, field); }) -
         fields.begin();
}

// How many aggregates start where it does. No struct holds itself, so this tells it from its first
// member, whatever typedefs name the two.
std::size_t depth_of(const SourceType& type) {
  if (!is_aggregate(type))
    return 0;
  return 1 + (type.parts.empty() ? 0 : depth_of(type.parts[0]));
}

// C's "current object": the part of an aggregate that a list's next initializer goes to.
class CurrentObject {
public:
  explicit CurrentObject(const SourceType& type) : path_{{{&type}}} {}

  // DESIGNATORS are members and indexes. Returns whether all are understood.
  bool go_to(const std::vector<CXCursor>& designators) {
    path_.resize(1);
    for (std::size_t at = 0; at < designators.size(); ++at) {
      if (at > 0)
        path_.push_back({take_next()});
      path_.back().next = designators[at].kind == CXCursor_MemberRef
                              ? position_of(clang_getCursorReferenced(designators[at]))
                              : integer_value(designators[at]).value_or(-1);
      if (is_full())
        return false;
    }
    return true;
  }

  // Nothing for an initializer too many.
  std::optional<Subobject> place_for(CXCursor initializer) {
    const CXCursorKind kind = without_transparent(initializer).kind;
    for (;;) {
      while (is_full() && path_.size() > 1)
        path_.pop_back();
      if (is_full())
        return std::nullopt;
      const Subobject next = take_next();
      const bool takes_string = kind == CXCursor_StringLiteral && next.type->count > 0 &&
                                !is_aggregate(next.type->parts[0]);
      if (!is_aggregate(*next.type) || kind == CXCursor_InitListExpr || takes_string ||
          (!is_array(initializer) &&
           depth_of(layout_of_value(initializer)) == depth_of(*next.type)))
        return next;
      path_.push_back({next}); // Its braces are left out.
    }
  }

private:
  struct Level {
    Subobject whole;
    std::size_t next = 0;
  };

  bool is_full() const {
    const SourceType& type = *path_.back().whole.type;
    return path_.back().next >= std::max({type.count, type.parts.size(), std::size_t{1}});
  }

  Subobject take_next() {
    auto& [whole, next] = path_.back();
    const std::vector<SourceType>& parts = whole.type->parts;
    const std::size_t own = next++;
    if (parts.empty()) // A scalar in braces.
      return whole;
    if (whole.type->count > 0)
      return {&parts[0], whole.offset + own * parts[0].size};
    if (whole.type->kind == SourceType::Kind::union_type)
      next = parts.size();
    return {&parts[own], whole.offset + parts[own].member_offset};
  }

  std::vector<Level> path_;
};

} // namespace

// Where MARKS is empty, the place is not known, and so the value must be a written one.
std::string Expressions::aggregate_initializer(CXCursor initializer, const SourceType& type,
                                               const std::string& marks) {
  const bool is_string = without_transparent(initializer).kind == CXCursor_StringLiteral;
  if (is_constant(initializer) || (is_string && type.kind != SourceType::Kind::pointer))
    return program.as_written(initializer);
  if (initializer.kind != CXCursor_InitListExpr) {
    std::string text;
    const std::string steps = code.apart([&] {
      const Value own = value(initializer);
      text = own.text;
      if (marks.empty())
        memory.require_written(own, layout_of_value(initializer), initializer,
                               "initialises with an uninitialised value");
      else if (!own.unwritten.empty() || !own.marks.empty() ||
               type.kind == SourceType::Kind::pointer)
        memory.note_write({.type = type, .cursor = initializer, .start = marks}, own, "");
    });
    return "((" + steps + ", " + text + "))";
  }
  const Span span = span_of(initializer);
  Rewriter rewriter(program.unit.text(span));
  CurrentObject current(type);
  bool knows_places = true;
  for (CXCursor part : operands_of(initializer)) {
    if (clang_getCursorType(part).kind == CXType_Void) { // It has designators.
      std::vector<CXCursor> designators = children_of(part);
      if (clang_isExpression(designators[0].kind) &&
          program.unit.tokens_from(span_of(designators[0]).end)[0].text == "...")
        throw program.refusal(part, "a range of elements in a list that is not constant");
      part = designators.back();
      designators.pop_back();
      knows_places = current.go_to(designators);
    }
    auto place = knows_places ? current.place_for(part) : std::nullopt;
    SourceType lanes; // A vector's list may have shorter vectors.
    if (place && type.kind == SourceType::Kind::vector && part.kind != CXCursor_InitListExpr) {
      place->type = &(lanes = layout_of_value(part));
      for (std::size_t lane = 1; lane < lanes_in(lanes); ++lane)
        current.place_for(part);
    }
    const Span own = span_of(part);
    const std::string own_marks =
        place && !marks.empty() ? fmt::format("({} + {})", marks, place->offset) : "";
    rewriter.replace({own.begin - span.begin, own.end - span.begin},
                     aggregate_initializer(part, place ? *place->type : type, own_marks));
  }
  return rewriter.result();
}

} // namespace cldbg::instrument::checker
