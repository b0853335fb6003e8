#pragma once

#include "lib/opencl/source/info.hpp"
#include "lib/opencl/source/inspect/unit.hpp"

namespace cldbg {

bool is_kernel(CXCursor function);

// Whether it declares a variable that keeps what is written to it from one launch to the next.
bool is_writable_global(CXCursor cursor);

// Each of the program's declarations at any depth, in the order of the text. VISIT must not throw.
void for_each_declaration(const TranslationUnit& unit, const std::function<void(CXCursor)>& visit);

struct FunctionBody {
  CXCursor function;
  CXCursor body;
};

// Also those of blocks, and of C++'s methods, templates and lambdas. In the order of the text.
std::vector<FunctionBody> function_bodies(const TranslationUnit& unit);

// Its definition. Throws Error if there is none.
CXCursor kernel_named(const TranslationUnit& unit, const std::string& name);

// The functions and variables that the user's files define.
SourceInfo read_declarations(const TranslationUnit& unit);

} // namespace cldbg
