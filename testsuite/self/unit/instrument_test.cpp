// The walk and the markers, each shown by a source before and after.
#include "lib/base/support/text.hpp"
#include "lib/observe/instrument/markers.hpp"
#include "lib/observe/instrument/rewriter.hpp"
#include "lib/observe/instrument/walk.hpp"

#include <gmock/gmock.h>

namespace cldbg::instrument {
namespace {

using testing::HasSubstr;
using Kind = Statement::Kind;
using Role = Expression::Role;

class Editor : public Hooks {
public:
  explicit Editor(const TranslationUnit& unit) : rewriter(unit.text()) {}
  Rewriter rewriter;
};

template <class Emitter>
std::string rewritten(const std::string& text) {
  const TranslationUnit unit(text);
  EXPECT_THAT(unit.errors(), testing::IsEmpty());
  Emitter emitter(unit);
  walk(unit, emitter);
  return emitter.rewriter.result();
}

// [A statement] that stands in a block, and <one> that does not.
struct BracketStatements : Editor {
  using Editor::Editor;
  void enter_statement(const Statement& it, const Scope&) override {
    if (it.makes_code)
      rewriter.insert(it.span.begin, it.is_in_block ? "[" : "<");
  }
  void leave_statement(const Statement& it, const Scope&) override {
    if (it.makes_code)
      rewriter.insert(it.span.end, it.is_in_block ? "]" : ">");
  }
};

TEST(Walk, FindsEachStatementThatMakesCode) {
  EXPECT_EQ(rewritten<BracketStatements>(R"(
int f(int n) {
  int unset; int set = 1;;
  if (n) n++; else if (set) return 2; else { n--; }
  do n /= 2; while (n > 9);
  switch (n) { case 1: case 2: break; default: goto end; }
  end: return n;
})"),
            R"(
int f(int n) {
  int unset; [int set = 1;];
  [if (n) <n++;> else <if (set) <return 2;> else { [n--;] }>]
  [do <n /= 2;> while (n > 9);]
  [switch (n) { case 1: case 2: [break;] default: [goto end;] }]
  end: [return n;]
})");
}

TEST(Walk, KeepsALoopWithItsPragma) {
  EXPECT_EQ(rewritten<BracketStatements>(R"(void f(int n) {
#pragma OPENCL FP_CONTRACT OFF

#pragma unroll
  while (n) n--;
  if (n) {} else
#pragma unroll 2
    for (;;) {};
})"),
            R"(void f(int n) {
#pragma OPENCL FP_CONTRACT OFF
[
#pragma unroll
  while (n) <n--;>]
  [if (n) {} else<
#pragma unroll 2
    for (;;) {}>];
})");
}

struct NameRoles : Editor {
  using Editor::Editor;
  bool enter_expression(const Expression& it, const Scope&) override {
    const std::map<Role, std::string> names = {
        {Role::statement, "statement"}, {Role::initializer, "initializer"},
        {Role::returned, "returned"},   {Role::condition, "condition"},
        {Role::loop_start, "start"},    {Role::loop_step, "step"}};
    rewriter.insert(it.span.begin, names.at(it.role) + "(");
    return false;
  }
  void leave_expression(const Expression& it, const Scope&) override {
    rewriter.insert(it.span.end, ")");
  }
};

TEST(Walk, TellsThePartsOfALoopApartWhenSomeAreMissing) {
  EXPECT_EQ(rewritten<NameRoles>(R"(
int f(int n) {
  for (int i = 0; i < n; ++i) n--;
  for (n = 3;;) break;
  for (; n;) break;
  for (;; n++) break;
  while (n) return n;
})"),
            R"(
int f(int n) {
  for (int i = initializer(0); condition(i < n); step(++i)) statement(n--);
  for (start(n = 3);;) break;
  for (; condition(n);) break;
  for (;; step(n++)) break;
  while (condition(n)) return returned(n);
})");
}

struct BracketCalls : Editor {
  using Editor::Editor;
  bool enter_expression(const Expression& it, const Scope&) override {
    if (it.cursor.kind == CXCursor_CallExpr)
      rewriter.insert(it.span.begin, "[");
    return true;
  }
  void leave_expression(const Expression& it, const Scope&) override {
    if (it.cursor.kind == CXCursor_CallExpr)
      rewriter.insert(it.span.end, "]");
  }
};

TEST(Walk, VisitsOnlyOperandsThatAreEvaluated) {
  EXPECT_EQ(rewritten<BracketCalls>("int f(int n) { return min(abs(n), 1u) + sizeof(abs(n)); }"),
            "int f(int n) { return [min([abs(n)], 1u)] + sizeof(abs(n)); }");
}

TEST(Walk, FindsOperandsWithinTheRuntimesMacros) {
  EXPECT_EQ(rewritten<BracketCalls>("int f(float x) { return as_int(fmin(x, FLT_MAX)); }"),
            "int f(float x) { return as_int([fmin(x, FLT_MAX)]); }");
}

// Before each "return", the visible variables with the lines that declare them.
struct ListScopes : Editor {
  using Editor::Editor;
  void enter_statement(const Statement& it, const Scope& scope) override {
    if (it.kind == Kind::function_return)
      for (const Variable* variable : scope.visible())
        rewriter.insert(it.span.begin,
                        variable->name + "@" + std::to_string(variable->first_line) + " ");
  }
};

TEST(Walk, InnerNamesHideOuterOnes) {
  EXPECT_EQ(rewritten<ListScopes>(R"(void f(int a, int b) {
  for (int a = 0;;) return;
  { typedef int b; int c; return; }
  return;
})"),
            R"(void f(int a, int b) {
  for (int a = 0;;) a@2 b@1 return;
  { typedef int b; int c; c@3 a@1 return; }
  b@1 a@1 return;
})");
}

TEST(Walk, GivesVariablesALayout) {
  const TranslationUnit unit(R"(
typedef struct { char tag; float3 at; } Point;
void first(const int two[2]) {}
kernel void k(read_only image2d_t image) { local Point points[4]; global int* p; })");
  Hooks none;
  const Outline outline = walk(unit, none);
  ASSERT_EQ(outline.variables.size(), 4);
  EXPECT_EQ(outline.variables[0].type.kind, SourceType::Kind::pointer);
  EXPECT_EQ(outline.variables[0].type.size, 8);
  EXPECT_FALSE(outline.variables[1].is_addressable);
  const Variable& points = outline.variables[2];
  EXPECT_EQ(points.space, AddressSpace::local);
  EXPECT_EQ(points.type.size, 4 * 32);
  EXPECT_EQ(points.type.parts[0].parts[1].member_offset, 16);
  EXPECT_EQ(outline.variables[3].space, AddressSpace::private_memory);
  EXPECT_EQ(outline.variables[3].type.target_space, AddressSpace::global);
}

TEST(Walk, FollowsBarriersThroughCalls) {
  const TranslationUnit unit(R"(
void wait(void) { barrier(CLK_LOCAL_MEM_FENCE); }
int twice(int n) { return 2 * n; }
kernel void k(void) { twice(1); wait(); })");
  Hooks none;
  const Outline outline = walk(unit, none);
  EXPECT_TRUE(outline.functions[0].has_barriers && outline.functions[0].is_called);
  EXPECT_FALSE(outline.functions[1].has_barriers || outline.functions[1].may_switch);
  EXPECT_TRUE(outline.functions[2].has_barriers && outline.functions[2].is_kernel);
}

// The marked text without attributes, the markers' prefix and the row that they pass on.
std::string marked(const std::string& source) {
  std::string text = add_marker_calls(TranslationUnit(source)).text;
  for (const std::string_view noise : {"__attribute__((used)) ", "__attribute__((nodebug)) ",
                                       "__cldbg_", "&row, ", " + in_loop_head"})
    for (std::size_t at = 0; (at = text.find(noise)) != text.npos;)
      text.erase(at, noise.size());
  return text;
}

// A function's start is its site 0, and its closing brace its site 1.
TEST(Markers, FitThePlaceOfEachStatement) {
  EXPECT_EQ(marked("void f(void) { int n = 1; if (n) n++; else for (;; n++) break; }"),
            "void f(void) {enter(0, 0, 0); site(0, 2);int n = 1; publish(0, 0, n), site(0, 3);"
            "if (n) site(0, 4), n++; else  if (site(0, 5), 0) {} else for (;site(0, 6), 1; "
            "site(0, 7), n++)  if (site(0, 8), 0) {} else break; site(0, 1), leave(0, 0, 0);}");
}

TEST(Markers, StartAndFinishAWorkItem) {
  EXPECT_EQ(marked("kernel void k(void) { return; }"),
            "kernel void k(void) {start(0);enter(0, 0, 0); site(0, 2);site(0, 1), leave(0, 0, 0);"
            "return; site(0, 1), leave(0, 0, 0);}");
}

TEST(Markers, TellAKernelsPointersAndAFunctionsResult) {
  EXPECT_THAT(marked("kernel void k(int n, global int* p) {}"),
              HasSubstr("{start(0);enter(0, 0, 0);argument(1, p);"));
  EXPECT_EQ(marked("float f(void) { return 1; }"),
            "float f(void) {enter(0, 0, 0);typedef __typeof__(float) result_t; site(0, 2);"
            "return  ({ declare_result = (1); return(0, 0, 0); }); }");
}

TEST(Markers, PublishAVariableAgainAfterABarrier) {
  EXPECT_EQ(marked("void f(int n) { n++; n++; barrier(0); n++; }"),
            "void f(int n) {ask_for_row();enter(0, 0); publish(0, n), site(2);n++; site(3);n++; "
            "site(4);barrier(0); publish(0, n), site(6);n++; site(1), leave(0, 0);}");
}

TEST(Markers, HaveAnIndexWithNamedFields) {
  const std::string index = add_marker_calls(TranslationUnit("void f(short n) {\n  n++;\n}")).index;
  EXPECT_THAT(index, HasSubstr(R"("is_stop":true,"last_line":2)"));
  EXPECT_THAT(index, HasSubstr(R"("name":"n","size":2)"));
}

TEST(Markers, CopyAStructParameterOnlyIfTheKernelMayChangeIt) {
  const auto is_copied = [](const std::string& body) {
    return marked("typedef struct { int n, a[2]; int2 v; } S; void f(int* p);"
                  "kernel void k(S s) { int i = 0; " +
                  body + " }")
               .find("given_s") != std::string::npos;
  };
  for (const char* body : {"s.n = 1;", "s.a[i]++;", "(s).v.x += 1;", "f(s.a);", "f(&s.n);"})
    EXPECT_TRUE(is_copied(body)) << body;
  for (const char* body : {"i = s.n;", "i = s.a[s.n];", "i += s.v.x;", "S t = s;"})
    EXPECT_FALSE(is_copied(body)) << body;
}

} // namespace
} // namespace cldbg::instrument
