#include "lib/opencl/source/inspect/linking.hpp"

#include "lib/base/support/error.hpp"
#include "lib/opencl/source/inspect/declarations.hpp"
#include "lib/opencl/source/inspect/parsed_source.hpp"

#include <algorithm>

namespace cldbg {
namespace {

// A declaration at file scope. "typedef struct { ... } A, *B;" is one, and three cursors.
struct Declaration {
  Span span;
  Names own_names;        // Those that another unit does not see.
  bool has_state = false; // Whether it has a variable that each unit needs a copy of.
};

void add_names(CXCursor cursor, Declaration& declaration) {
  const bool is_object = cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl;
  const bool is_shared = is_object && clang_getCursorLinkage(cursor) == CXLinkage_External;
  if (!is_shared && !name_of(cursor).empty() && !clang_Cursor_isAnonymous(cursor))
    declaration.own_names.insert(name_of(cursor));
  for_each_descendant(cursor, [&](CXCursor inner) {
    if (!is_object && inner.kind == CXCursor_EnumConstantDecl)
      declaration.own_names.insert(name_of(inner));
    declaration.has_state |= !is_shared && is_writable_global(inner);
  });
  declaration.has_state |= !is_shared && is_writable_global(cursor);
}

std::vector<Declaration> declarations_of(const TranslationUnit& unit) {
  std::vector<Declaration> declarations;
  unsigned end = 0;
  for (const CXCursor cursor : children_of(unit.root())) {
    if (!is_users(cursor))
      continue;
    const Span own = span_of(cursor);
    if (own.end > end) {
      // It starts after the one before, and ends with its body or else at the next semicolon.
      declarations.push_back({{unit.tokens_from(end).front().offset, own.end}});
      const auto rest = unit.tokens_from(own.end - 1);
      const auto semicolon = std::ranges::find(rest, ";", &Token::text);
      const bool has_body =
          cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor);
      end = has_body || semicolon == rest.end() ? own.end : semicolon->end();
      declarations.back().span.end = end;
    }
    add_names(cursor, declarations.back());
  }
  return declarations;
}

class JoinedUnits {
public:
  void add(const TranslationUnit& unit) {
    const std::string suffix = "_of_unit_" + std::to_string(++count_);
    renamed_.clear();
    Names shared; // The names that mean in this unit what they meant before.
    Names names;
    Names texts;
    unsigned copied = 0;
    for (const Declaration& it : declarations_of(unit)) {
      text += unit.text({copied, it.span.begin});
      copied = it.span.end;
      if (!it.has_state && earlier_texts_.contains(tokens_of(unit, it.span))) {
        shared.insert(it.own_names.begin(), it.own_names.end());
        continue;
      }
      for (const std::string& name : it.own_names)
        if (earlier_names_.contains(name) && !shared.contains(name))
          renamed_[name] = name + suffix;
      names.insert(it.own_names.begin(), it.own_names.end());
      texts.insert(tokens_of(unit, it.span));
      append(unit, it.span);
    }
    text += unit.text().substr(copied);
    if (unit.text().find("FP_CONTRACT") != std::string_view::npos)
      text += "#pragma OPENCL FP_CONTRACT DEFAULT\n";
    earlier_names_.merge(names);
    earlier_texts_.merge(texts);
  }

  std::string text;

private:
  std::string spelling_of(const Token& token) const {
    const auto renamed = renamed_.find(std::string(token.text));
    return renamed == renamed_.end() ? std::string(token.text) : renamed->second;
  }

  std::string tokens_of(const TranslationUnit& unit, Span span) const {
    std::string words;
    for (const Token& token : unit.tokens(span))
      words += spelling_of(token) + " ";
    return words;
  }

  void append(const TranslationUnit& unit, Span span) {
    for (const Token& token : unit.tokens(span)) {
      text += std::string(unit.text({span.begin, token.offset})) + spelling_of(token);
      span.begin = token.end();
    }
  }

  std::size_t count_ = 0;
  Names earlier_names_;
  Names earlier_texts_;
  std::map<std::string, std::string> renamed_;
};

} // namespace

SourceView view_of_linked(const InspectRequest& request, const fs::path& scratch) {
  JoinedUnits joined;
  Dialect dialect;
  std::string macros;
  SourceView view;
  for (const Compilation& unit : request.units) {
    const ParsedSource source(unit, request,
                              scratch / std::to_string(&unit - request.units.data()));
    source.require_understood();
    const SourceView own = source.plain_view();
    view.included.insert(view.included.end(), own.included.begin(), own.included.end());
    view.info.user_names.insert(own.info.user_names.begin(), own.info.user_names.end());
    joined.add(source.unit());
    dialect = source.dialect();
    macros += dialect.macros;
  }
  dialect.macros = macros;
  const TranslationUnit whole(joined.text, dialect);
  SourceInfo info = read_declarations(whole);
  if (!info.errors.empty())
    throw Error("its linked sources do not make one file: " + info.errors[0]);
  info.user_names = std::move(view.info.user_names);
  return {without_line_directives(joined.text), joined.text, std::move(info),
          std::move(view.included)};
}

} // namespace cldbg
