// The calls of recorder.cl as text, and the plan that says what each of them means.
#pragma once

#include "lib/base/support/error.hpp"
#include "lib/observe/instrument/indexer.hpp"
#include "lib/observe/recording/log_plan.hpp"

#include <map>
#include <set>

namespace cldbg::instrument {

using recording::Point;

// The word for the space in a type; none for private memory, which may be generic.
std::string qualifier_of(AddressSpace space);

inline recording::Extent extent_of(CXCursor expression) {
  const Span span = span_of(expression);
  return {span.begin, span.end};
}

class SearchChecks;

class LogCalls {
public:
  explicit LogCalls(const TranslationUnit& unit);

  Id add_type(const SourceType& type) { return indexer.add_type(type); }
  Id region_of(CXCursor cursor) { return indexer.region_of(cursor); }
  Error error_at(unsigned offset, const std::string& cause) const;

  Id add_point(const Point& point);
  Point& point(Id id) { return plan.points[id]; }

  // Each of these gives the point its form. WHERE, BITS and FROM are OpenCL C expressions.
  std::string mark(Id point);
  std::string value(Id point, const std::string& where, const std::string& bits);
  std::string bytes(Id point, const std::string& where, AddressSpace space, const std::string& from,
                    std::size_t size, const std::string& log = "__cldbg_log");
  // Logs OBJECT, an lvalue of this TYPE in SPACE, in the form that suits it.
  std::string object(Id point, const std::string& where, const SourceType& type,
                     const std::string& object, AddressSpace space = AddressSpace::private_memory);
  // For a search: a new point of this KIND, which counts if HOLDS gives 1. CONDITION is as in
  // Point.
  std::string match(Point::Kind kind, const std::string& holds, Id condition = none);
  // If the point writes to a buffer: a call of __cldbg_FUNCTION for each stretch of the bytes, with
  // a comma after it.
  std::string for_buffer_write(const char* function, const Point& point, const std::string& where,
                               std::size_t size) const;
  // The name of recorder.cl's function for an async copy from this space.
  std::string copy_function(AddressSpace space);
  // Those of its functions that there are for each space, as far as they are used.
  std::string definitions() const;

  // From here on a mark, a value or a match is only noted (small_branches.hpp).
  void defer() { is_deferring_ = true; }
  struct Deferred {
    std::string before, after; // The statements that clear the notes, and those that log them.
  };
  Deferred take_deferred();

  // The name of a variable that nothing else in the statement uses.
  std::string temporary(const std::string& type);
  void release_temporaries();
  // The declarations of those that the function has needed.
  std::string take_temporaries();

  const TranslationUnit& unit;
  recording::LogPlan plan;
  Indexer indexer;                // Of the plan's program.
  SearchChecks* checks = nullptr; // It may put text before each value and bytes.
  bool logs_reads = false;        // To follow what is made of an invalid read (spoilt_values.hpp).

private:
  std::string before_entry(const Point& point, const std::string& where, std::size_t size) const;
  std::string bytes_function(AddressSpace space);
  std::string cleared_temporary(const std::string& type);

  bool is_deferring_ = false;
  Deferred deferred_;
  std::set<AddressSpace> bytes_spaces_, copy_spaces_;
  std::vector<std::string> temporaries_; // Their types.
  std::set<std::size_t> in_use_;
};

} // namespace cldbg::instrument
