#include "lib/observe/instrument/checked.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/observe/instrument/rewriter.hpp"
#include "lib/observe/instrument/syntax.hpp"
#include "lib/observe/instrument/walk.hpp"
#include "lib/opencl/source/inspect/clang_files.hpp"
#include "lib/opencl/source/line_directive.hpp"

#include <nlohmann/json.hpp>
#include <set>

namespace cldbg::instrument {
namespace {

class CheckedEmitter final : public Hooks {
public:
  CheckedEmitter(const TranslationUnit& unit, bool checks_uninitialised)
      : unit_(unit), rewriter_(unit.text()), checks_uninitialised_(checks_uninitialised) {}

  Emitted emit() {
    walk(unit_, *this);
    const nlohmann::json index = {{"clang", clang_program()},
                                  {"continued_lines", continued_lines_},
                                  {"forks", forks_},
                                  {"misjudged_builtin", misjudged_builtin_}};
    return {line_directive("<cldbg>", 1) +
                read_text(data_folder() / "lib/observe/instrument/checked.cl") + rewriter_.result(),
            index.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace)};
  }

private:
  static nlohmann::json json_of(const std::string& file, unsigned line) {
    return {{"file", file}, {"line", line}};
  }

  bool ends_with_barrier() const {
    return function_->is_kernel && !function_->is_called && function_->has_barriers;
  }

  void enter_function(const Function& function) override { function_ = &function; }

  void leave_function(const Function& function) override {
    if (ends_with_barrier())
      rewriter_.insert(function.body.end - 1, "__cldbg_end_of_kernel();");
  }

  void enter_statement(const Statement& statement, const Scope&) override {
    has_return_ |= statement.kind == Statement::Kind::function_return;
  }

  void leave_statement(const Statement& statement, const Scope&) override {
    // "return;" becomes "return end();", and "return f();" becomes "return f(), end();".
    if (statement.kind == Statement::Kind::function_return && ends_with_barrier()) {
      rewriter_.insert(statement.span.end - 1, children_of(statement.cursor).empty() ? " " : ", ");
      rewriter_.insert(statement.span.end - 1, "__cldbg_end_of_kernel()");
    }
    if (statement.parent && statement.parent->parent)
      return;
    if (statement.parent && function_->is_kernel && (has_return_ || statement.reaches_barrier))
      forks_.push_back({{"kernel", function_->name},
                        {"start", json_of(statement.file, statement.first_line)},
                        {"last_line", unit_.place_at(statement.span.end - 1).line},
                        {"has_return", has_return_}});
    has_return_ = false;
  }

  bool enter_expression(const Expression& expression, const Scope&) override {
    if (!expression.parent)
      note_lines(expression);
    if (!checks_uninitialised_ || expression.cursor.kind != CXCursor_CallExpr ||
        own_callee(expression.cursor) || !adapted_.insert(expression.cursor).second)
      return true;
    const std::string name = name_of(expression.cursor);
    if (name == "sincos" || name == "fract" || name == "modf") {
      rewriter_.insert(expression.span.begin, "__cldbg_");
    } else if (name.starts_with("read_image") || name.starts_with("get_image_")) {
      rewriter_.insert(expression.span.begin, "__cldbg_known(");
      rewriter_.insert(expression.span.end, ")");
    } else if (name == "async_work_group_strided_copy") {
      misjudged_builtin_ = name; // Oclgrind takes the stride for both sides'.
    }
    return true;
  }

  // Markers stop at the start of a statement, which may be lines before its expression.
  void note_lines(const Expression& expression) {
    const Statement& statement = expression.statement;
    for (const Stretch& stretch : unit_.stretches(expression.span))
      for (unsigned line = stretch.first_line; line <= stretch.last_line; ++line)
        if (noted_lines_.emplace(stretch.file, line).second &&
            (line != statement.first_line || stretch.file != statement.file))
          continued_lines_.push_back(nlohmann::json::array(
              {json_of(stretch.file, line), json_of(statement.file, statement.first_line)}));
  }

  const TranslationUnit& unit_;
  Rewriter rewriter_;
  bool checks_uninitialised_;
  const Function* function_ = nullptr;
  bool has_return_ = false; // In the present statement of the function's body.
  CursorSet adapted_;       // The walk meets "a" twice in "a ?: b".
  std::set<std::pair<std::string, unsigned>> noted_lines_;
  nlohmann::json continued_lines_ = nlohmann::json::array();
  nlohmann::json forks_ = nlohmann::json::array();
  std::string misjudged_builtin_;
};

} // namespace

Emitted emit_checked(const TranslationUnit& unit, bool checks_uninitialised) {
  return CheckedEmitter(unit, checks_uninitialised).emit();
}

} // namespace cldbg::instrument
