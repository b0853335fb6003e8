// Preprocessing and linking, each shown by a source before and after. The runtime's answers are
// given here; testsuite/self/sources.exp has real ones.
#include "lib/base/support/error.hpp"
#include "lib/opencl/source/inspect/layout_checks.hpp"
#include "lib/opencl/source/inspect/linking.hpp"
#include "lib/opencl/source/inspect/parsed_source.hpp"

#include <gmock/gmock.h>

namespace cldbg {
namespace {

using testing::HasSubstr;
using testing::Not;

class View : public testing::Test {
protected:
  // Repeats WORK until it has no more questions.
  template <class Work>
  auto answered(const Work& work) {
    for (;;) {
      try {
        return work();
      } catch (const Unanswered& open) {
        request.replies.push_back({open.question, open.question.is_probe ? probe_answer() : ""});
      }
    }
  }

  std::string probe_answer() const { return macros + "end of answers, version 1\n"; }

  std::string preprocessed(const std::string& text, const std::string& options = "") {
    const Compilation compilation = {text, options + " -I " + headers.path().string(), {}, origins};
    return answered([&] { return preprocess(compilation, request, scratch.path()).text; });
  }

  std::string plain(const std::string& text, const std::string& options = "") {
    return without_line_directives(preprocessed(text, options));
  }

  std::string header(const std::string& name, const std::string& text) {
    write_file(headers.path() / name, text);
    return fs::canonical(headers.path() / name);
  }

  std::string failure_of(const std::string& text) {
    try {
      preprocessed(text);
    } catch (const Error& failure) {
      return failure.what();
    }
    return "";
  }

  TemporaryFolder scratch, headers;
  InspectRequest request = {.compiler = "a runtime"};
  std::vector<Origin> origins = {{1, "k.cl", 1}};
  std::string macros = "__OPENCL_C_VERSION__=(300)\nstep=(_cl_step)\nM_PI_F=(3.14f)\n"
                       "CLK_LOCAL_MEM_FENCE=(1)\n";
};

TEST_F(View, TakesTheRuntimesSideAndLeavesItItsMacros) {
  EXPECT_EQ(plain(R"(#if __OPENCL_C_VERSION__ >= 200 && defined step && !defined CL_VERSION_1_0
step(M_PI_F, N); barrier(CLK_LOCAL_MEM_FENCE);
#endif)",
                  "-D N=4"),
            "step(M_PI_F, 4); barrier(CLK_LOCAL_MEM_FENCE);\n\n");
}

TEST_F(View, AsksOnceAboutASourceAndItsHeadersAndRemembers) {
  const TemporaryFolder cache;
  request.cache_folder = cache.path();
  header("a.h", "#ifdef in_header\n#endif // in_comment\n");
  preprocessed("#include \"a.h\"\nint in_source;", "-g -cl-mad-enable -D N=1");
  ASSERT_EQ(request.replies.size(), 1);
  const Question probe = request.replies[0].question;
  EXPECT_EQ(probe.options, "-w -cl-mad-enable");
  EXPECT_THAT(probe.text,
              testing::AllOf(HasSubstr("#ifdef in_header"), HasSubstr("#ifdef in_source"),
                             Not(HasSubstr("in_comment"))));
  request.replies.clear();
  preprocessed("#include \"a.h\"\nint in_source;", "-cl-mad-enable -D N=2");
  EXPECT_THAT(request.replies, testing::IsEmpty());
  request.compiler = "another runtime";
  preprocessed("int in_source;", "-cl-mad-enable");
  EXPECT_EQ(request.replies.size(), 1);
}

TEST_F(View, AsksAboutNamesThatOnlyPastingMakes) {
  preprocessed("#define HAS(x) cl_khr_##x\n#if HAS(fp16) || __has_builtin(__builtin_x)\n#endif");
  EXPECT_THAT(
      request.replies.back().question.text,
      testing::AllOf(HasSubstr("#ifdef cl_khr_fp16"), HasSubstr("#if __has_builtin(__builtin_x)")));
}

TEST_F(View, LetsTheRuntimeDecideAnOptionThatItMayReadOtherwise) {
  macros += "SUM=(_cl_step(1, 2))\n";
  EXPECT_EQ(plain("SUM; step;", "-D step=2 -D N=1"), "SUM; step;\n\n");
  EXPECT_EQ(request.replies.back().question.options, "-w -D step=2");
}

TEST_F(View, KeepsWhatTheUserHasMadeOfARuntimesMacro) {
  EXPECT_EQ(plain("#undef M_PI_F\nfloat M_PI_F;"), "#undef M_PI_F\nfloat M_PI_F;\n\n");
}

TEST_F(View, DefinesAPragmasMacrosAroundIt) {
  EXPECT_EQ(plain("#define TURNS (2 * N)\n#pragma unroll TURNS\nfor (;;);", "-DN=4"),
            "#define N 4\n\n#define TURNS (2 * N)\n\n#pragma unroll TURNS\n\n#undef N\n\n"
            "#undef TURNS\nfor (;;);\n\n");
}

TEST_F(View, ShowsLinesWhereTheyAreButKeepsTheirClaimedValues) {
  const std::string real = header("real.y", "");
  const std::string claims = header("claims.h", "#line 70 \"gone.h\"\nc __LINE__ __FILE__\n");
  EXPECT_EQ(preprocessed("a __LINE__\n#line 1\nb __LINE__ __FILE__\n#include \"claims.h\"\n"
                         "#if 0\n#line 9\n#endif\nd __LINE__\n#line 40 \"" +
                         real + "\"\ne __LINE__\n"),
            "#line 1 \"k.cl\"\na 1\n\nb 1 \"k.cl\"\n#line 2 \"" + claims +
                "\"\nc 70 \"gone.h\"\n#line 8 \"k.cl\"\nd 6\n#line 40 \"" + real + "\"\ne 40\n");
}

TEST_F(View, NamesLinesAfterTheirOrigins) {
  origins = {{1, "copy.cl", 1}, {2, "script.py", 30}};
  EXPECT_EQ(preprocessed("a __LINE__\nb __LINE__\n"),
            "#line 1 \"copy.cl\"\na 1\n#line 30 \"script.py\"\nb 2\n");
}

TEST_F(View, KeepsTheLineOfCodeAfterACommentOrABackslash) {
  EXPECT_EQ(preprocessed("\xef\xbb\xbf"
                         "a; /*\r\n*/ b; \\\r\nc\\\r\nd;"),
            "#line 1 \"k.cl\"\na;\n b;\ncd;\n");
}

TEST_F(View, FailsWithTheFirstErrorAtTheUsersLine) {
  EXPECT_EQ(failure_of("#line 90\n\n#include \"missing.h\"\n"),
            "k.cl:3: fatal error: 'missing.h' file not found");
  const std::string endless = header("endless.h", "#include \"endless.h\"\n");
  EXPECT_THAT(failure_of("#include \"endless.h\""),
              HasSubstr(endless + ":1: error: #include nested too deeply"));
}

TEST_F(View, WithoutARuntimeSaysWhatItHasGuessed) {
  request.compiler = "";
  const Compilation guessed = {"#ifdef cl_khr_fp16\n#endif"};
  EXPECT_THAT(ParsedSource(guessed, request, scratch.path()).plain_view().info.errors,
              testing::ElementsAre(HasSubstr("it tests cl_khr_fp16")));
}

TEST_F(View, LinksUnitsThatShareOrReuseNames) {
  const std::string shared = "typedef struct { int n; } Box;\ntypedef T item;\n"
                             "static item get(Box b) { return b.n * N; }\n";
  request.units = {{shared + "int first(Box b) { return get(b); }", "-D T=int -D N=1"},
                   {shared + "float second(Box b) { return get(b); }", "-D T=float -D N=2"}};
  EXPECT_EQ(answered([&] { return view_of_linked(request, scratch.path()).text; }),
            R"(typedef struct { int n; } Box;
typedef int item;
static item get(Box b) { return b.n * 1; }
int first(Box b) { return get(b); }

typedef float item_of_unit_2;
static item_of_unit_2 get_of_unit_2(Box b) { return b.n * 2; }
float second(Box b) { return get_of_unit_2(b); }

)");
}

// Whether a compiler that reads RUNTIMES accepts the checks that were made for OURS.
bool confirms(const std::string& ours, const std::string& runtimes) {
  const std::string kernel = "\nkernel void k(global T* p) {}\n";
  const TranslationUnit unit(ours + kernel);
  const std::string checks = layout_checks(unit, CheckedVariables::kernel_parameters);
  return TranslationUnit(runtimes + kernel + checks).errors().empty();
}

TEST(LayoutChecks, TellTypesOfOneSizeApart) {
  const std::vector<std::string> types = {
      "typedef int T;",
      "typedef uint T;",
      "typedef float T;",
      "typedef short2 T;",
      "typedef struct { char a; short b; } T;",
      "typedef struct { short b; char a; } T;",
      "typedef struct { union { char a; short c; }; ushort b[1]; } T;"};
  for (const std::string& ours : types)
    for (const std::string& runtimes : types)
      EXPECT_EQ(confirms(ours, runtimes), ours == runtimes) << ours << " and " << runtimes;
}

} // namespace
} // namespace cldbg
