#include "lib/observe/instrument/conditions.hpp"

#include "lib/base/support/text.hpp"
#include "lib/observe/instrument/effects.hpp"
#include "lib/observe/instrument/rewriter.hpp"
#include "lib/observe/instrument/syntax.hpp"
#include "lib/opencl/clc/scanner.hpp"
#include "lib/opencl/source/inspect/declarations.hpp"
#include "lib/opencl/source/inspect/source_lines.hpp"
#include "lib/opencl/source/line_directive.hpp"

#include <algorithm>

namespace cldbg::instrument {
namespace {

using Verdict = CheckedCondition::Verdict;

// The macros for the extension's $global_id(D) and its kin, which are signed in gdb.
std::string id_macros() {
  std::string text;
  for (const std::string id : {"global_id", "local_id", "group_id", "local_size", "global_size"})
    text += "#define $" + id + "(d) ((long)get_" + id + "(d))\n";
  return text;
}

// Why TEXT could not stand within parentheses without harm to the code after it.
std::string flaw_in(const std::string& text) {
  constexpr std::string_view opening = "([{", closing = ")]}";
  if (trim(text).empty())
    return "it is empty";
  if (text.find_first_of("\r\n") != text.npos)
    return "it has more than one line";
  std::string open;
  const std::string line = text + "\n";
  std::string_view last;
  for (clc::Scanner scanner(line); const auto piece = scanner.next();) {
    last = piece->text;
    if (piece->kind != CLDBG_PIECE_CODE)
      continue;
    if (last == ";")
      return "an expression has no ';'";
    if (opening.find(last[0]) != opening.npos) {
      open += last;
    } else if (const std::size_t kind = closing.find(last[0]); kind != closing.npos) {
      if (!open.ends_with(opening[kind]))
        return "its '" + std::string(last) + "' closes nothing";
      open.pop_back();
    }
  }
  if (last != "\n")
    return "it ends within a comment or a literal, or with a backslash";
  return open.empty() ? "" : "its '" + open.substr(open.size() - 1) + "' is not closed";
}

void refuse(CheckedCondition& condition, Verdict verdict, const std::string& cause) {
  if (condition.verdict == Verdict::sound && !cause.empty())
    condition = {verdict, cause};
}

std::vector<CheckedCondition> expanded(const ParsedSource& source,
                                       const std::vector<Condition>& conditions) {
  std::vector<CheckedCondition> results(conditions.size());
  std::vector<Fragment> fragments;
  for (std::size_t at = 0; at < conditions.size(); ++at) {
    refuse(results[at], Verdict::does_not_compile, flaw_in(conditions[at].text));
    const bool is_sound = results[at].verdict == Verdict::sound;
    fragments.push_back({is_sound ? conditions[at].text : "0", conditions[at].anchor.offset});
  }
  const std::vector<Expansion> expansions = source.expand(fragments, id_macros());
  for (std::size_t at = 0; at < conditions.size(); ++at) {
    results[at].code = expansions[at].text;
    refuse(results[at], Verdict::does_not_compile, expansions[at].error);
    refuse(results[at], Verdict::does_not_compile, flaw_in(expansions[at].text));
    const auto& known_from = conditions[at].anchor.known_from;
    for (const std::string& name : names_in(expansions[at].text))
      if (const auto known = known_from.find(name); known != known_from.end()) {
        results[at].known_from = std::max(results[at].known_from, known->second);
        if (known->second == Anchor::never)
          refuse(results[at], Verdict::does_not_compile,
                 "a block with a \"return\" declares another '" + name + "'");
      }
  }
  return results;
}

constexpr std::string_view test_start = "if (", truth_start = "(int)(bool)(";

std::string test_for(const std::string& code, Anchor::Kind anchor) {
  const std::string test = std::string(test_start) + code + ") {}";
  if (anchor == Anchor::Kind::in_block || anchor == Anchor::Kind::as_body)
    return test + (anchor == Anchor::Kind::as_body ? " else" : "");
  // With the sign, any number of these make one expression.
  return anchor == Anchor::Kind::as_test ? "+({ " + test + " 1; })" : "({ " + test + " }),";
}

// The program with "if (CONDITION) {}" for each one, on the line of fragment_file that tells which.
std::string with_tests(const TranslationUnit& unit, const std::vector<Condition>& conditions,
                       const std::vector<CheckedCondition>& results) {
  Rewriter rewriter(unit.text());
  for (std::size_t at = 0; at < conditions.size(); ++at) {
    if (results[at].verdict != Verdict::sound)
      continue;
    const Anchor& anchor = conditions[at].anchor;
    const Place place = unit.place_at(anchor.offset);
    rewriter.insert(anchor.offset, "\n" + line_directive(fragment_file, at + 1) +
                                       test_for(results[at].code, anchor.kind) + "\n" +
                                       line_directive(place.file, place.line));
  }
  return rewriter.result();
}

bool is_floating_value(CXCursor expression) {
  CXType type = clang_getCanonicalType(clang_getCursorType(expression));
  if (type.kind == CXType_ExtVector)
    type = clang_getCanonicalType(clang_getElementType(type));
  return type.kind == CXType_Half || type.kind == CXType_Float || type.kind == CXType_Double;
}

void find_effects(const TranslationUnit& unit, std::vector<CheckedCondition>& results) {
  const Effects effects(unit);
  for (const auto& [function, body] : function_bodies(unit)) {
    std::vector<CXCursor> tests;
    for_each_descendant(body, [&](CXCursor it) {
      if (it.kind == CXCursor_IfStmt && place_of(it).file == fragment_file)
        tests.push_back(it);
    });
    for (const CXCursor test : tests) {
      CheckedCondition& result = results.at(place_of(test).line - 1);
      if (result.verdict != Verdict::sound)
        continue;
      const CXCursor expression = children_of(test).at(0);
      const unsigned start = span_of(test).begin + test_start.size() - truth_start.size();
      for_each_descendant(test, [&](CXCursor part) {
        if (span_of(part).begin >= span_of(expression).end) // The "else" is the program's own code.
          return;
        result.has_floats |= own_callee(part) || is_floating_value(part);
        if (own_callee(part))
          result.calls.push_back({name_of(part), span_of(part).end - 1 - start,
                                  clang_Cursor_getNumArguments(part) > 0});
      });
      refuse(result, Verdict::has_effect, effects.first_in(expression, function));
    }
  }
}

} // namespace

std::vector<CheckedCondition> check_conditions(const ParsedSource& source,
                                               const std::vector<Condition>& conditions) {
  std::vector<CheckedCondition> results = expanded(source, conditions);
  const TranslationUnit unit(with_tests(source.unit(), conditions, results), source.dialect());
  for (const std::string& error : unit.errors())
    if (const auto fault = fragment_error(error))
      refuse(results.at(fault->first), Verdict::does_not_compile, fault->second);
  find_effects(unit, results);
  for (CheckedCondition& result : results)
    result.code =
        result.verdict == Verdict::sound ? std::string(truth_start) + result.code + ")" : "";
  return results;
}

} // namespace cldbg::instrument
