#pragma once

#include "lib/observe/instrument/syntax.hpp"
#include "lib/observe/recording/index.hpp"

#include <map>

namespace cldbg::instrument {

using recording::Id;
using recording::none;

// Adds to a program's index, and knows which declaration each entry stands for. The walk tells it
// the functions, sites and variables; an emitter may read the entries that are there so far.
class Indexer {
public:
  // It starts with the variables of the program's scope. Both arguments must outlive it.
  Indexer(const TranslationUnit& unit, recording::Index& index);

  recording::Place place_at(unsigned offset);
  Id add_type(const SourceType& type);
  Id add_function(CXCursor definition, const recording::Function& function);
  // REGION has its role, and what depends on its scope. CURSOR is a declaration or a literal.
  Id add_region(CXCursor cursor, const SourceType& type, recording::Region region);
  // A variable of the program's scope counts as used from here on.
  Id region_of(CXCursor cursor);

  // After the walk. Only a skeleton needs them.
  void add_declared_types();

  const TranslationUnit& unit;
  recording::Index& index;

private:
  Id add_program_variable(CXCursor declaration);

  std::map<std::string, Id> types_, files_;
  CursorMap<Id> regions_;
  std::vector<CXCursor> region_cursors_, function_cursors_;
};

} // namespace cldbg::instrument
