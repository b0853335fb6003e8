// The functions that a recorded kernel can reach. Each gets the log as a further parameter.
#pragma once

#include "lib/observe/instrument/rewriter.hpp"
#include "lib/observe/instrument/syntax.hpp"

#include <map>

namespace cldbg::instrument {

class ReachedFunctions {
public:
  // These two throw Error for code that is not understood.
  ReachedFunctions(const TranslationUnit& unit, const std::string& kernel);
  void add(CXCursor function);

  CXCursor kernel() const { return kernel_; }
  const CursorSet& all() const { return functions_; }

  void add_log_parameters(Rewriter& rewriter) const;
  // The walk leaves out the calls in sizeof and its kin, which must still fit their functions.
  void note_evaluated(CXCursor call) { unevaluated_calls_.erase(span_of(call).end); }
  void complete_unevaluated_calls(Rewriter& rewriter) const;

private:
  void extend_parameters(CXCursor declaration, Rewriter& rewriter) const;

  const TranslationUnit& unit_;
  CXCursor kernel_;
  CursorSet functions_;
  std::map<unsigned, bool> unevaluated_calls_; // By their ends, with whether they have arguments.
  std::vector<CXCursor> inner_prototypes_;
};

} // namespace cldbg::instrument
