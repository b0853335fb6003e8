#pragma once

#include "lib/observe/instrument/expression_edits.hpp"
#include "lib/observe/instrument/walk.hpp"

namespace cldbg::instrument {

// Decides what the log is told about each expression.
class RecordedExpressions {
public:
  RecordedExpressions(LogCalls& calls, ExpressionEdits& edits) : calls_(calls), edits_(edits) {}

  // For each expression, before its operands.
  void record(const Expression& expression);
  // Before its operands. Returns the statements that log its outputs.
  std::string record_assembler(CXCursor statement);

  // If the expression only copies an object that may be partly unwritten, logs which one. Otherwise
  // the copy of a struct with one member set would seem to have them all.
  void track_copy(CXCursor expression, const recording::Receiver& receiver);

private:
  bool is_result_used(const Expression& expression) const;
  bool gives_address(const Expression& expression) const;
  bool is_recorded(const std::optional<Lvalue>& lvalue, const SourceType& type,
                   CXCursor written) const;
  bool may_be_unwritten(const Lvalue& lvalue, const SourceType& type);
  bool is_loaded(const Expression& expression) const;
  // EXPRESSION is the one that gives the value.
  Id add_point(Point::Kind kind, const Location& location, const SourceType& type,
               CXCursor expression);
  Id log_place(Point::Kind kind, CXCursor source, const Lvalue& lvalue);
  void record_read(CXCursor source);
  void record_write(const Expression& expression, std::string_view operation);
  void record_address(CXCursor expression, CXCursor object);
  void record_literal(CXCursor literal);
  void record_call(CXCursor call, Id site);

  LogCalls& calls_;
  ExpressionEdits& edits_;
  CursorMap<recording::Receiver> result_receivers_; // For calls.
  CursorSet addressed_literals_;
  CursorSet copied_; // The log of a copy also serves as that of a read.
};

} // namespace cldbg::instrument
