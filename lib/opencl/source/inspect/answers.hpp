// What the runtime's compiler has said, in this request or in an earlier one.
#pragma once

#include "lib/opencl/source/exchange.hpp"

#include <set>

namespace cldbg {

using Names = std::set<std::string>;

// Thrown where the work cannot go on without the runtime's answer.
struct Unanswered : std::exception {
  explicit Unanswered(Question asked) : question(std::move(asked)) {}
  Question question;
};

// The operators of #if that only the runtime's compiler can answer. "__has_builtin(x)" is asked
// as the name operator_question("__has_builtin") + "x", which is a macro for 1 or for 0.
constexpr const char* compiler_operators[] = {
    "__has_attribute",         "__has_builtin",  "__has_c_attribute", "__has_cpp_attribute",
    "__has_extension",         "__has_feature",  "__is_identifier",   "__is_target_arch",
    "__is_target_environment", "__is_target_os", "__is_target_vendor"};
std::string operator_question(const std::string& name);

// The macros that the runtime defines before the first line of a program with certain options.
class RuntimeMacros {
public:
  RuntimeMacros(const InspectRequest& request, std::string options);

  // Throws Unanswered unless each name has been asked about.
  void require(const Names& names) const;
  bool was_asked(const std::string& name) const { return asked_.contains(name); }
  // Whether a runtime is there to be asked. If not, only the language's version is defined.
  bool has_runtime() const { return has_runtime_; }

  // Each defined name with its full expansion. One that takes arguments expands to itself.
  const std::map<std::string, std::string>& defined() const { return defined_; }
  bool defines(const std::string& name) const { return defined_.contains(name); }
  // Whether it only gives a built-in function another name, as PoCL does: "step" is "_cl_step".
  bool renames(const std::string& name) const;

  std::string language() const; // As -cl-std takes it.
  unsigned address_bits() const;

private:
  void absorb(std::string_view answer);
  std::string stored() const;

  std::string options_;
  bool has_runtime_;
  Names asked_;
  std::map<std::string, std::string> defined_;
};

// The runtime's first error on compiling a program, or nothing. Throws Unanswered. That it compiles
// is cached under the question and MEANING, which must change when a header of it does.
std::string compile_error(const InspectRequest& request, const Question& question,
                          std::string_view meaning);

} // namespace cldbg
