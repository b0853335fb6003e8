#include "lib/source/inspect/statements.hpp"

#include "lib/source/inspect/declarations.hpp"
#include "lib/source/inspect/type_names.hpp"
#include "lib/support/text.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace cldbg {
namespace {

CXSourceLocation start_of(CXCursor cursor) {
  return clang_getRangeStart(clang_getCursorExtent(cursor));
}

CXSourceLocation end_of(CXCursor cursor) {
  return clang_getRangeEnd(clang_getCursorExtent(cursor));
}

bool is_loop(CXCursor statement) {
  return statement.kind == CXCursor_ForStmt || statement.kind == CXCursor_WhileStmt ||
         statement.kind == CXCursor_DoStmt;
}

bool is_label(CXCursor statement) {
  return statement.kind == CXCursor_CaseStmt || statement.kind == CXCursor_DefaultStmt ||
         statement.kind == CXCursor_LabelStmt;
}

// Like gdb, do not stop at what makes no code.
bool does_something(CXCursor statement) {
  if (statement.kind != CXCursor_DeclStmt)
    return statement.kind != CXCursor_NullStmt;
  return std::ranges::any_of(children_of(statement), [](CXCursor declaration) {
    return declaration.kind == CXCursor_VarDecl &&
           !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration));
  });
}

bool is_private(CXCursor variable) {
  // libclang's numbers for __global, __local and __constant.
  const unsigned space = clang_getAddressSpace(clang_getCursorType(variable));
  return variable.kind == CXCursor_ParmDecl || space < 1 || space > 3;
}

class FunctionMarker {
public:
  FunctionMarker(CXCursor function, const Barriers& barriers, Rewriter& rewriter, Markers& markers)
      : function_(function), unit_(clang_Cursor_getTranslationUnit(function)), barriers_(barriers),
        rewriter_(rewriter), markers_(markers), number_(markers.functions.size()),
        file_(place_of(start_of(function)).file), text_(rewriter.text_of(file_)) {}

  void mark() {
    const CXCursor body = children_of(function_).back();
    const std::string name = name_of(function_);
    const Place first = presumed_place_of(start_of(function_));
    const unsigned last_line = presumed_place_of(end_of(body)).line;
    may_switch_ = barriers_.may_switch_in(name);
    markers_.functions.push_back({name, presumed_place_of(start_of(body)).file, first.line,
                                  last_line, is_kernel(function_), barriers_.within(body)});
    if (!has_own_braces(body))
      return;
    if (is_kernel(function_)) {
      // A kernel that is also called as a function does not end its work-item.
      finishes_ = !barriers_.is_called(name);
      insert(entry_of(body), {finishes_ ? "__cldbg_start(0)" : "__cldbg_start(1)"}, {}, "", ";");
    }
    if (may_switch_)
      insert(entry_of(body),
             {barriers_.within(body) ? "__cldbg_ask_for_row()" : "__cldbg_inherit_row()"}, {}, "",
             ";");
    for (const CXCursor parameter : children_of(function_))
      if (parameter.kind == CXCursor_ParmDecl)
        declare(parameter, last_line);
    mark_block(body, true);
  }

private:
  using Calls = std::vector<std::string>;

  struct Visible {
    std::string name;
    std::optional<std::size_t> number; // None for what cannot be published, but hides a name.
    bool is_published = false;
  };

  std::optional<unsigned> offset_of(CXSourceLocation location) const {
    const Place place = place_of(location);
    return place.file == file_ ? std::optional(place.offset) : std::nullopt;
  }

  CXSourceLocation at(unsigned offset) const {
    return clang_getLocationForOffset(unit_, clang_getFile(unit_, file_.c_str()), offset);
  }

  bool has_own_braces(CXCursor block) const {
    const auto start = offset_of(start_of(block));
    const auto end = offset_of(end_of(block));
    return block.kind == CXCursor_CompoundStmt && start && end && *start < *end &&
           text_[*start] == '{' && text_[*end - 1] == '}';
  }

  // After the brace, except that a floating-point pragma must stay first in its block.
  unsigned entry_of(CXCursor body) const {
    const unsigned inside = *offset_of(start_of(body)) + 1;
    const std::string_view rest = trim(text_.substr(inside, 1000));
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (line.starts_with("#") && line.find("FP_CONTRACT") != line.npos)
      return line.data() + line.size() + 1 - text_.data();
    return inside;
  }

  // Code on line 0 is on no line: breakpoints and steps stop after it. BEFORE keeps its line,
  // as clang aborts on a scope that starts on line 0.
  void insert(unsigned offset, const Calls& hidden, const Calls& on_line, const char* before,
              const char* after, unsigned line = 0) {
    if (hidden.empty() && on_line.empty())
      return;
    const auto go_to = [](unsigned number) { return "\n#line " + std::to_string(number) + "\n"; };
    std::string text = before + go_to(0);
    for (const std::string& call : hidden)
      text += call + ", ";
    text += on_line.empty() ? std::string("(void)0") + after : go_to(line);
    for (const std::string& call : on_line)
      text += call + (&call == &on_line.back() ? after : ", ");
    rewriter_.insert({.file = file_, .offset = offset},
                     text + go_to(presumed_place_of(at(offset)).line));
  }

  void declare(CXCursor variable, unsigned last_line) {
    Visible& visible = scope_.emplace_back(Visible{name_of(variable)});
    if ((variable.kind != CXCursor_VarDecl && variable.kind != CXCursor_ParmDecl) ||
        !is_addressable(variable))
      return;
    visible.number = markers_.variables.size();
    markers_.variables.push_back({number_, visible.name, file_scope_type_name(variable),
                                  presumed_place_of(clang_getCursorLocation(variable)).line,
                                  last_line, variable.kind == CXCursor_ParmDecl,
                                  is_private(variable)});
  }

  void declare_all(CXCursor statement, unsigned last_line) {
    if (statement.kind == CXCursor_DeclStmt)
      for (const CXCursor declaration : children_of(statement))
        if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_TypedefDecl)
          declare(declaration, last_line);
  }

  // A runtime may move variables at a barrier, and drops those that are not used after it.
  void forget_addresses() {
    for (Visible& visible : scope_)
      visible.is_published = false;
  }

  std::string own_row() const { return may_switch_ ? "&__cldbg_row, " : "0, "; }

  Calls catch_up() {
    Calls calls;
    if (may_switch_)
      calls.emplace_back("__cldbg_resume(&__cldbg_row)");
    std::set<std::string> inner_names;
    for (auto visible = scope_.rbegin(); visible != scope_.rend(); ++visible)
      if (inner_names.insert(visible->name).second && visible->number &&
          !std::exchange(visible->is_published, true))
        calls.push_back("__cldbg_publish(" + own_row() + std::to_string(*visible->number) + ", " +
                        visible->name + ")");
    return calls;
  }

  Calls new_site(unsigned first_line, unsigned last_line) {
    Calls calls = catch_up();
    calls.push_back("__cldbg_site(" + own_row() + std::to_string(markers_.sites.size()) + ")");
    markers_.sites.push_back({number_, first_line, std::max(first_line, last_line)});
    return calls;
  }

  void mark_block(CXCursor block, bool is_body = false) {
    const std::size_t outer = scope_.size();
    const unsigned last_line = presumed_place_of(end_of(block)).line;
    unsigned taken = *offset_of(start_of(block)) + 1;
    for (const CXCursor statement : children_of(block)) {
      mark_statement(statement, taken, true);
      declare_all(statement, last_line);
      taken = offset_of(end_of(statement)).value_or(taken);
    }
    const unsigned brace = *offset_of(end_of(block)) - 1;
    if (is_body && finishes_)
      insert(brace, new_site(last_line, last_line), {"__cldbg_land()", "__cldbg_finish()"}, "", ";",
             last_line);
    else if (may_switch_)
      insert(brace, {"__cldbg_resume(&__cldbg_row)"}, {}, "", ";");
    scope_.resize(outer);
  }

  // The text before TAKEN belongs to other code. Several statements may start in one macro.
  std::optional<unsigned> own_start(CXCursor statement, unsigned taken) const {
    const auto start = offset_of(start_of(statement));
    if (start && (*start > taken || (*start == taken && std::string_view(";{}:").find(
                                                            text_[taken - 1]) != text_.npos)))
      return start;
    return std::nullopt;
  }

  void mark_statement(CXCursor statement, unsigned taken, bool is_in_block) {
    const bool synchronizes = may_switch_ && barriers_.within(statement);
    const auto start = own_start(statement, taken);
    if (start && has_own_braces(statement)) {
      mark_block(statement);
    } else if (is_label(statement)) {
      if (may_switch_)
        forget_addresses();
      mark_parts(statement, is_in_block, false);
    } else if (statement.kind == CXCursor_UnexposedStmt && children_of(statement).size() == 1) {
      // Nothing may come between a loop and its "#pragma unroll".
      const CXCursor loop = children_of(statement).back();
      if (start && is_in_block)
        add_site(loop, start_of_pragma(*start), true, synchronizes);
      mark_parts(loop, false, synchronizes);
    } else {
      if (start && does_something(statement))
        add_site(statement, *start, is_in_block, synchronizes);
      mark_parts(statement, false, synchronizes);
    }
    if (synchronizes)
      forget_addresses();
  }

  unsigned start_of_pragma(unsigned offset) const {
    const std::size_t line = text_.rfind('\n', offset) + 1;
    return trim(text_.substr(line, offset - line)).starts_with("#") ? line : offset;
  }

  void add_site(CXCursor statement, unsigned offset, bool is_in_block, bool synchronizes) {
    const bool is_simple = clang_isExpression(statement.kind) ||
                           statement.kind == CXCursor_DeclStmt ||
                           statement.kind == CXCursor_ReturnStmt;
    const unsigned line = presumed_place_of(start_of(statement)).line;
    const CXSourceLocation end = is_simple ? end_of(statement) : start_of(statement);
    const Calls hidden = new_site(line, presumed_place_of(end).line);
    Calls on_line = {"__cldbg_land()"};
    if (synchronizes || (may_switch_ && is_loop(statement)))
      on_line.emplace_back("__cldbg_announce(__cldbg_on_yield)");
    else if (barriers_.calls_own_function(statement))
      on_line.emplace_back("__cldbg_announce(__cldbg_on_call)");
    else
      on_line.emplace_back("__cldbg_announce(__cldbg_on_other)");
    if (finishes_ && statement.kind == CXCursor_ReturnStmt && children_of(statement).empty())
      on_line.emplace_back("__cldbg_finish()");
    // These forms do not need the statement's end, which a macro can hide.
    if (is_in_block)
      insert(offset, hidden, on_line, "", ";", line);
    else if (clang_isExpression(statement.kind))
      insert(offset, hidden, on_line, "", ", ", line);
    else
      insert(offset, hidden, on_line, "if ((void)0, ", ", 0) {} else ", line);
  }

  // The statements inside a label, a loop, an "if" or a "switch".
  void mark_parts(CXCursor statement, bool is_in_block, bool synchronizes) {
    const std::vector<CXCursor> parts = children_of(statement);
    const auto start = offset_of(start_of(statement));
    const bool is_if = statement.kind == CXCursor_IfStmt;
    if (!start || parts.empty() ||
        !(is_if || is_loop(statement) || is_label(statement) ||
          statement.kind == CXCursor_SwitchStmt))
      return;
    const std::size_t outer = scope_.size();
    if (statement.kind == CXCursor_ForStmt && parts.size() > 1)
      declare_all(parts.front(), presumed_place_of(end_of(statement)).line);
    if (synchronizes)
      forget_addresses();
    if (const auto condition = condition_of(statement, parts))
      insert(*condition, catch_up(), {}, "", ", ");

    const std::vector<Visible> before = scope_;
    unsigned taken = *start + 1;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const std::size_t body = statement.kind == CXCursor_DoStmt ? 0 : parts.size() - 1;
      if (is_if ? index > 0 : index == body) {
        scope_ = before;
        if (synchronizes)
          forget_addresses();
        mark_statement(parts[index], taken, is_in_block);
      }
      taken = std::max(taken, offset_of(end_of(parts[index])).value_or(taken));
    }
    // What a branch has published is not known to the code after it.
    if (!is_label(statement))
      scope_.assign(before.begin(), before.begin() + outer);
  }

  // Where the condition of a "for" or "while" starts, if it has one outside macros.
  std::optional<unsigned> condition_of(CXCursor loop, const std::vector<CXCursor>& parts) const {
    if (loop.kind != CXCursor_ForStmt && loop.kind != CXCursor_WhileStmt)
      return std::nullopt;
    const auto start = offset_of(start_of(loop));
    const auto body = offset_of(start_of(parts.back()));
    if (!start || !body || *body <= *start)
      return std::nullopt;
    CXToken* tokens = nullptr;
    unsigned count = 0;
    clang_tokenize(unit_, clang_getRange(at(*start), at(*body)), &tokens, &count);
    const auto word = [&](unsigned index) {
      return index < count ? take(clang_getTokenSpelling(unit_, tokens[index])) : "";
    };
    const bool is_for = loop.kind == CXCursor_ForStmt;
    unsigned before = 0;
    while (before < count && word(before) != (is_for ? ";" : "("))
      ++before;
    std::optional<unsigned> found;
    if (word(0) == (is_for ? "for" : "while") && before + 1 < count && word(before + 1) != ";")
      found = offset_of(clang_getTokenLocation(unit_, tokens[before + 1]));
    clang_disposeTokens(unit_, tokens, count);
    return found;
  }

  CXCursor function_;
  CXTranslationUnit unit_;
  const Barriers& barriers_;
  Rewriter& rewriter_;
  Markers& markers_;
  std::size_t number_;
  std::string file_;
  std::string_view text_;
  bool may_switch_ = false;
  bool finishes_ = false;
  std::vector<Visible> scope_;
};

} // namespace

void mark_function(CXCursor function, const Barriers& barriers, Rewriter& rewriter,
                   Markers& markers) {
  FunctionMarker(function, barriers, rewriter, markers).mark();
}

} // namespace cldbg
