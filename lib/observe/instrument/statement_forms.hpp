// What libclang leaves the walk to work out about a statement: its kind, its span and its parts.
#pragma once

#include "lib/observe/instrument/barriers.hpp"
#include "lib/observe/instrument/walk.hpp"

namespace cldbg::instrument {

// All but its site. WRITTEN may have a loop's pragma or attribute.
Statement describe(const TranslationUnit& unit, const Barriers& barriers, CXCursor written,
                   const Statement* parent, bool is_in_block);

CXCursor without_attributes(CXCursor statement);
bool has_initializer(CXCursor declaration);

// The block, or the statement with a head, in which what STATEMENT declares lives.
Span block_around(const Statement& statement);

// OFFSET, unless a floating-point pragma follows, which must stay first in its block.
unsigned after_leading_pragmas(const TranslationUnit& unit, unsigned offset);

// Where the parentheses after a statement's keyword end.
unsigned end_of_head(const TranslationUnit& unit, CXCursor statement);
// The second semicolon of "for (...;; ...)", or else 0.
unsigned omitted_test_in(const TranslationUnit& unit, Span head);
Expression::Role role_in_head(const TranslationUnit& unit, const Statement& statement, Span head,
                              Span part);

} // namespace cldbg::instrument
