#include "lib/observe/instrument/checks/emitter.hpp"

#include "lib/observe/instrument/checks/statements.hpp"
#include "lib/observe/instrument/understood.hpp"
#include "lib/opencl/source/inspect/declarations.hpp"
#include "lib/opencl/source/line_directive.hpp"

#include <algorithm>

namespace cldbg::instrument::checker {
namespace {

// The kernel and the functions that it reaches, each after those that it calls.
std::vector<CXCursor> functions_from(CXCursor kernel) {
  std::vector<CXCursor> functions;
  CursorMap<bool> is_finished;
  const std::function<void(CXCursor)> visit = [&](CXCursor function) {
    if (const auto [state, is_new] = is_finished.emplace(function, false); !is_new) {
      if (const Place place = place_of(function); !state->second)
        throw error_at(place.file, place.line,
                       "cannot check '" + name_of(function) + "', which calls itself");
      return;
    }
    std::vector<CXCursor> callees;
    for_each_descendant(function, [&](CXCursor it) {
      if (const auto callee = own_callee(it))
        callees.push_back(*callee);
    });
    std::ranges::for_each(callees, visit);
    is_finished[function] = true;
    functions.push_back(function);
  };
  visit(kernel);
  return functions;
}

class ChecksEmitter final : public Hooks {
public:
  ChecksEmitter(const TranslationUnit& unit, const checks::PlanRequest& request,
                const std::vector<CXCursor>& functions, bool lists_roots)
      : unit_(unit), kernel_(functions.back()), reached_(functions.begin(), functions.end()),
        program_(unit, request, functions, lists_roots), collectives_(program_, functions),
        rewriter_(unit.text()) {
    for (const CXCursor function : functions)
      require_understood(unit, function, "check");
    walk(unit_, *this);
  }

  bool loses_pointers() const { return program_.loses_pointers; }

  Emitted result() {
    for (const CXCursor declaration : children_of(unit_.root()))
      if (declaration.kind == CXCursor_FunctionDecl && is_users(declaration) &&
          reached_.contains(clang_getCursorDefinition(declaration)))
        change_head(declaration);
    program_.finish_plan();
    return {line_directive("<cldbg>", 1) + program_.text_before() + macros_ + rewriter_.result(),
            checks::encoded(program_.plan)};
  }

private:
  // A kernel that is called becomes a plain function, as a kernel can take no private pointer.
  void change_head(CXCursor declaration) {
    const Span span = span_of(declaration);
    const CXCursor definition = clang_getCursorDefinition(declaration);
    const auto tokens = unit_.tokens({name_offset(declaration), span.end});
    const auto open = std::ranges::find(tokens, "(", &Token::text);
    int depth = 0;
    const auto close = std::find_if(open, tokens.end(), [&](const Token& token) {
      return (depth += (token.text == "(") - (token.text == ")")) == 0;
    });
    if (close == tokens.end())
      throw program_.refusal(declaration, "a function whose parameters are not written out");
    const int count = clang_Cursor_getNumArguments(definition);
    if (clang_Cursor_getNumArguments(declaration) != count)
      return;
    std::string added = "__cldbg_me_t __cldbg_me, __cldbg_memory_t __cldbg_memory";
    if (clang_equalCursors(definition, kernel_)) {
      added = "__global __cldbg_state* __cldbg_buffer";
      rewriter_.insert(span.begin, "__cldbg_kernel_attribute ");
    } else if (is_kernel(definition)) {
      rewriter_.replace({span.begin, tokens.front().offset}, "void ");
    } else if (clang_Cursor_isFunctionInlined(declaration)) {
      // It may have grown too large to be inlined, and C gives it no body of its own.
      rewriter_.insert(span.begin, "__attribute__((always_inline)) ");
    } else {
      rewriter_.insert(span.begin, "__cldbg_function_attribute ");
    }
    if (count > 0)
      rewriter_.insert(close->offset, ", " + added);
    else
      rewriter_.replace({open->end(), close->offset}, added);
  }

  void enter_function(const Function& function) override {
    if (reached_.contains(function.cursor))
      function_.emplace(program_, collectives_, function,
                        clang_equalCursors(function.cursor, kernel_));
    else if (!function.name.empty())
      rewriter_.replace(function.body, ";"); // It would only take time to compile.
  }
  void leave_function(const Function&) override {
    if (function_)
      macros_ += function_->finish(rewriter_);
    function_.reset();
  }
  void enter_statement(const Statement& statement, const Scope& scope) override {
    if (function_)
      function_->enter_statement(statement, scope);
  }
  void leave_statement(const Statement& statement, const Scope& scope) override {
    if (function_)
      function_->leave_statement(statement, scope);
  }
  void declare(const Variable& variable, const Statement* statement) override {
    if (function_)
      function_->declare(variable, statement);
  }
  bool enter_expression(const Expression& expression, const Scope& scope) override {
    return function_ && function_->enter_expression(expression, scope);
  }
  void leave_expression(const Expression& expression, const Scope& scope) override {
    if (function_)
      function_->leave_expression(expression, scope);
  }

  const TranslationUnit& unit_;
  CXCursor kernel_;
  CursorSet reached_;
  CheckedProgram program_;
  Collectives collectives_;
  Rewriter rewriter_;
  std::optional<CheckedFunction> function_; // None in one that the kernel does not reach.
  std::string macros_;
};

} // namespace
} // namespace cldbg::instrument::checker

namespace cldbg::instrument {

// Few kernels lose a pointer's object, so roots are listed only once one is seen to.
Emitted emit_checks(const TranslationUnit& unit, const checks::PlanRequest& request) {
  if (unit.is_cxx())
    throw Error("only OpenCL C can be checked, and this is C++ for OpenCL");
  const auto functions = checker::functions_from(kernel_named(unit, request.kernel));
  checker::ChecksEmitter emitter(unit, request, functions, false);
  if (emitter.loses_pointers())
    return checker::ChecksEmitter(unit, request, functions, true).result();
  return emitter.result();
}

} // namespace cldbg::instrument
