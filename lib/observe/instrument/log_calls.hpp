// The calls of recorder.cl as text, and the plan that says what each of them means.
#pragma once

#include "lib/base/support/error.hpp"
#include "lib/observe/instrument/syntax.hpp"
#include "lib/observe/recording/log_plan.hpp"

#include <map>
#include <set>

namespace cldbg::instrument {

using recording::Id;
using recording::Point;

// The word for the space in a type; none for private memory, which may be generic.
std::string qualifier_of(AddressSpace space);

class SearchChecks;

class LogCalls {
public:
  explicit LogCalls(const TranslationUnit& unit);

  Id add_type(const SourceType& type);
  // The function and the scope of the sites and variables that follow.
  void begin_function(const recording::Function& function);
  Id innermost = recording::none;
  Id add_variable(CXCursor declaration);
  // One of the program's scope is added when it is first asked for.
  Id region_of(CXCursor declaration);
  Id add_site(recording::Site::Kind kind, unsigned offset, unsigned last_line = 0);
  recording::Place place_at(unsigned offset);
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
  // For a search: a new point of this KIND, which counts if HOLDS gives 1.
  std::string match(Point::Kind kind, const std::string& holds);
  // The name of recorder.cl's function for an async copy from this space.
  std::string copy_function(AddressSpace space);
  // Those of its functions that there are for each space, as far as they are used.
  std::string definitions() const;

  // The name of a variable that nothing else in the statement uses.
  std::string temporary(const std::string& type);
  void release_temporaries() { in_use_.clear(); }
  // The declarations of those that the function has needed.
  std::string take_temporaries();

  const TranslationUnit& unit;
  recording::LogPlan plan;
  std::vector<CXCursor> program_variables;
  SearchChecks* checks = nullptr; // It may put text before each value and bytes.

private:
  Id add_region(CXCursor declaration, recording::Region::Role role);
  std::string bytes_function(AddressSpace space);

  std::map<std::string, Id> types_, files_;
  CursorMap<Id> regions_;
  std::set<AddressSpace> bytes_spaces_, copy_spaces_;
  std::vector<std::string> temporaries_; // Their types.
  std::set<std::size_t> in_use_;
};

} // namespace cldbg::instrument
