// The recorder's emitter, shown by sources before and after. self/record.exp runs its code.
#include "lib/base/support/error.hpp"
#include "lib/observe/instrument/recorder.hpp"
#include "lib/observe/recording/log_plan.hpp"
#include "lib/opencl/source/inspect/plain_forms.hpp"

#include <gmock/gmock.h>

namespace cldbg::instrument {
namespace {

using testing::HasSubstr;

void replace_all(std::string& text, const std::string& word, const std::string& replacement) {
  for (std::size_t at = 0; (at = text.find(word, at)) != text.npos; at += replacement.size())
    text.replace(at, word.size(), replacement);
}

// The program's own part, with "$" for "__cldbg_", and without the log as a first argument.
std::string with_recorder(const std::string& program) {
  const std::string start = "/* program */";
  const TranslationUnit unit(start + program);
  EXPECT_THAT(unit.errors(), testing::IsEmpty());
  std::string text = emit_recorder(unit, {{"k"}}).text;
  EXPECT_THAT(TranslationUnit(text).errors(), testing::IsEmpty());
  text.erase(0, text.find(start) + start.size());
  replace_all(text, "__cldbg_", "$");
  replace_all(text, "($log, ", "(");
  return text;
}

// What becomes of the line STATEMENT, in a kernel that has these DECLARATIONS.
std::string recorded_line(const std::string& declarations, const std::string& statement) {
  const std::string text =
      with_recorder("kernel void k(global int* p) {" + declarations + "\n" + statement + "\n}");
  const std::size_t start = text.find('\n') + 1;
  return text.substr(start, text.find('\n', start) - start);
}

std::string recorder_refusal(const std::string& program) {
  try {
    emit_recorder(TranslationUnit("#line 1 \"k.cl\"\n" + program), {{"k"}});
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Recorder, HandsTheLogDownAndDropsWhatTheKernelDoesNotReach) {
  EXPECT_EQ(
      with_recorder(R"(
int one(void);
void unused(void) { one(); }
int one(void) { return 1; }
kernel void k() {
  one();
})"),
      R"(
int one($log_t $log, uint $call);
void unused(void) ;
#line 3 "/cldbg-view.cl"

int one($log_t $log, uint $call) {typedef int $result_t; $value(0, $call, 0);  )"
      "{ $mark(1); $result_t $returned = (1); $value(2, 0, $returned); return $returned; } "
      "$mark(3); }\n"
      "kernel void k(__global ulong* $log_buffer) {$begin_log($log_buffer, 0); $value(4, 0, 0); "
      R"(
  $mark(5); one(6);
$mark(7); $end($log_buffer); }
void $program_variables($log_t $log) { }
)");
}

TEST(Recorder, EvaluatesEachOperandOnce) {
  EXPECT_EQ(recorded_line("int i;", "p[i++] += 2;"),
            "$mark(2); ($1 = p[$0 = (($2 = i++, $3 = $2 + (int)1, $value(4, 0, $3), $2))] += 2, "
            "$changes((ulong)p + $0 * 4, 4), $value(3, (ulong)p + $0 * 4, $1));");
  EXPECT_EQ(recorded_line("", "*p++ = 1;"),
            "$mark(2); ($1 = *((__global int*)($0 = (__global void*)((p++, $value(4, 0, (ulong)p), "
            "p - 1)))) = 1, $changes((ulong)((__global int*)$0), 4), "
            "$value(3, (ulong)((__global int*)$0), $1));");
}

TEST(Recorder, LogsTheBytesThatAMemberOrASwizzleTakes) {
  EXPECT_EQ(recorded_line("struct { int a; float4 v[2]; } s;", "s.v[*p].z = 1;"),
            "$mark(2); ($1 = s.v[$0 = (*p)].z = 1, $value(3, $0 * 16 + 24, as_uint($1)));");
  const TranslationUnit unit("kernel void k() { float3 v; v.zyx.hi = 1; }");
  const auto plan = recording::plan_from_bytes(emit_recorder(unit, {{"k"}}).index);
  const auto lanes = testing::ElementsAre(0, recording::none);
  EXPECT_THAT(plan.points, testing::Contains(testing::Field(&recording::Point::lanes, lanes)));
}

TEST(Recorder, FindsTheEndOfAVectorMadeOfOneScalar) {
  EXPECT_EQ(recorded_line("int2 v;", "if (*p) v = (int2)((')'));"),
            "$mark(2); if (*p) { $mark(3); ($0 = v = (int2)((')')), $bytes(4, 0, &$0, 8)); }");
}

TEST(Recorder, KeepsACastFromBecomingAVectorLiteral) {
  EXPECT_THAT(recorded_line("int i;", "(int2)++i;"), HasSubstr("(int2)(($0 = ++i, $value("));
}

TEST(Recorder, FollowsUnusualSyntax) {
  EXPECT_THAT(recorded_line("", "1[p] = 3;"), HasSubstr("($1 = ($0 = (1))[p] = 3, "));
  EXPECT_THAT(recorded_line("int i;", "++i ?: 2;"),
              testing::EndsWith("; ($0 = ++i, $value(3, 0, $0), $0) ?: 2;"));
  EXPECT_THAT(with_recorder("int f(int x) { return x; } kernel void k() { sizeof(f(1)); }"),
              HasSubstr("sizeof(f(1, 0, 0))"));
}

TEST(Recorder, LogsEachInitialValueBeforeTheNext) {
  EXPECT_EQ(recorded_line("", "int a = 1, b[] = {a};"),
            "$mark(2); int a = 1, **$next_3 = ($value(3, 0, a), (void*)0), b[] = {a}; $bytes(4, "
            "0, &b, 4);");
}

TEST(Recorder, MarksALoopsTestAndStep) {
  EXPECT_EQ(recorded_line("", "for (; *p; p++) continue;"),
            "$mark(2); for (; $mark(3), *p; $mark(4), (p++, $value(5, 0, (ulong)p))) { $mark(6); "
            "continue; }");
}

TEST(Recorder, LogsWhatBuiltInFunctionsWrite) {
  EXPECT_EQ(recorded_line("", "atomic_max(p, 3);"),
            "$mark(2); ($1 = atomic_max(p, $0 = (3)), $2 = (int2)((int)($1 > $0 ? $1 : $0), $1), "
            "$changes((ulong)p, 4), $bytes(3, (ulong)p, &$2, 8));");
  EXPECT_EQ(
      recorded_line("int e;", "frexp(1.0f, &e);"),
      "$mark(2); (frexp(1.0f, ((int*)($0 = (void*)(($value(4, (ulong)&e, 0), &e))))), "
      "$changes_generic((ulong)((int*)$0), 4), $bytes(3, (ulong)((int*)$0), ((int*)$0), 4));");
  EXPECT_EQ(recorded_line("", "vstore2((int2)0, 1, p);"),
            "$mark(2); (vstore2((int2)0, $0 = (1), p), $changes((ulong)(p + $0 * 2), 8), "
            "$bytes_global(3, (ulong)(p + $0 * 2), (p + "
            "$0 * 2), 8));");
}

TEST(Recorder, LogsASmallBranchAfterIt) {
  EXPECT_THAT(recorded_line("int i;", "if (*p) i = 1;"),
              testing::EndsWith("} $mark($0 ? $log : 0, 3); $value($2 ? $log : 0, 4, 0, $3);  }"));
}

TEST(Recorder, TakesNvidiasKeywordForAssembler) {
  const std::string program =
      R"(kernel void k() { uint lane; asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane)); })";
  EXPECT_TRUE(has_asm_keyword(program));
  EXPECT_FALSE(has_asm_keyword("int asm(int); int asm = asm(1);"));
  const TranslationUnit unit(program, {.macros = "#define asm __asm__\n"});
  EXPECT_THAT(emit_recorder(unit, {{"k"}}).text,
              HasSubstr("(lane)); __cldbg_0 = lane; __cldbg_value("));
}

TEST(Recorder, AddsNoBarrier) {
  EXPECT_EQ(recorded_line("", "barrier(CLK_LOCAL_MEM_FENCE);"),
            "$mark(2); (barrier(CLK_LOCAL_MEM_FENCE), $mark(3));");
  EXPECT_THAT(emit_recorder(TranslationUnit("kernel void k() {}"), {{"k"}}).text,
              testing::Not(HasSubstr("barrier")));
}

TEST(Recorder, RefusesWhatItCannotFollow) {
  EXPECT_EQ(recorder_refusal("void linked(int*);\nkernel void k() { int i;\n linked(&i); }"),
            "k.cl:3: cannot record what 'linked' writes through its pointer");
  EXPECT_THAT(recorder_refusal("kernel void k() { struct { int a; } s[2]; (s + 1)->a = 0; }"),
              HasSubstr("k.cl:1: to record what this pointer leads to, give its struct a name"));
  for (const auto& [statement, cause] : std::map<std::string, std::string>{
           {"int x __attribute__((uninitialized));", "the attribute 'uninitialized'"},
           {"linked();", "what 'linked' does"},
           {"__atomic_store_n(p, 1, 0);", "'__atomic_store_n'"},
           {R"(__asm__("bar.sync 0;");)", "a barrier in inline assembler"},
           {R"(__asm__("st.global.u32 [%0], 1;" :: "l"(p));)",
            "inline assembler that may write to memory other than its outputs"}})
    EXPECT_EQ(recorder_refusal("void linked(void);\n"
                               "kernel void k(global int* p) {" +
                               statement + "}"),
              "k.cl:2: cannot record " + cause);
}

} // namespace
} // namespace cldbg::instrument
