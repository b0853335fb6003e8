// At which stage of PoCL's compiler a variable or a line was lost. PoCL keeps the bitcode that
// Clang made, and the bitcode that its own passes made of that; the object comes last.
#pragma once

#include "lib/verify/audit/bitcode.hpp"
#include "lib/verify/audit/check.hpp"

namespace cldbg::audit {

constexpr std::array<std::string_view, 3> stage_names = {"Clang's front end", "PoCL's passes",
                                                         "code generation"};

class Stages {
public:
  // Fills in Check::lost for the runtime's losses. It does nothing on another runtime.
  void name(const Accounts& accounts, std::vector<Check>& checks);

private:
  void read(const ask::KernelCode& code, const std::vector<recording::File>& files);

  // Of the last object. The rounds of an audit, and its debuggers, ask about the same one.
  std::filesystem::path object_;
  std::optional<Bitcode> before_, after_;
};

} // namespace cldbg::audit
