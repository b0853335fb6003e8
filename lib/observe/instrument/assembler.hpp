// Inline assembler. Its instructions are the device's, so only its operands tell what it does.
#pragma once

#include "lib/opencl/source/inspect/unit.hpp"

namespace cldbg::instrument {

struct AssemblerOperand {
  CXCursor cursor;
  bool is_written = false, is_read = false;
};

std::vector<AssemblerOperand> assembler_operands(const TranslationUnit& unit, CXCursor statement);

// Whether an input is a pointer, or is made of one.
bool takes_address(const TranslationUnit& unit, CXCursor statement);

// "inline assembler that may write through a pointer" or the like; nothing if it changes only its
// outputs.
std::string unseen_effect_of(const TranslationUnit& unit, CXCursor statement);

} // namespace cldbg::instrument
