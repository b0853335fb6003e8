#pragma once

#include "lib/observe/instrument/outline.hpp"
#include "lib/observe/instrument/rewriter.hpp"

namespace cldbg::instrument {

// Unless its optimiser has made a copy, PoCL lets a group's work-items share a kernel's struct
// parameter. This gives each its own copy of those that the kernel may change, as the language
// does:
//
//   kernel void k(Pair p) {   becomes   kernel void k(Pair given_p) { Pair p = given_p;
void copy_changed_parameters(const TranslationUnit& unit, const Function& function,
                             Rewriter& rewriter);

} // namespace cldbg::instrument
