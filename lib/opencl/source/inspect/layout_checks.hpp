// Static assertions, by which the runtime's compiler confirms what libclang has made of types.
#pragma once

#include "lib/opencl/source/inspect/unit.hpp"

namespace cldbg {

enum class CheckedVariables { kernel_parameters, all };

// Text for the end of the program: about the types of these variables, and what they hold or point
// to. Empty if there is nothing that a runtime could see otherwise.
std::string layout_checks(const TranslationUnit& unit, CheckedVariables which);

} // namespace cldbg
