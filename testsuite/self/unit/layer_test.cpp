#include "lib/layer/capture_log.hpp"
#include "lib/layer/source_text.hpp"
#include "lib/support/text.hpp"

#include <gtest/gtest.h>

namespace cldbg::layer {
namespace {

const std::string kernel = "__kernel void k(__global int* p) {\n  *p = 1;\n}";

TEST(SourceText, NamesEachStretchAfterItsFile) {
  const TemporaryFolder folder;
  const fs::path file = fs::canonical(folder.path()) / "k.cl";
  write_file(file, "\xef\xbb\xbf\r\n__kernel void k(__global int* p) {\r\n  *p = 1;\r\n}\r\n");
  const std::string text = "#define N 4\n" + kernel + "\nint tail;\n";
  const NamedSource named = name_source(text, {folder.path() / "gone.cl", file}, "/copy.cl");
  EXPECT_EQ(named.text, "#line 1 \"/copy.cl\"\n#define N 4\n\n#line 2 \"" + file.string() + "\"\n" +
                            kernel + "\n#line 4 \"/copy.cl\"\n\nint tail;\n\n");
  EXPECT_EQ(named.saved, text);
  EXPECT_EQ(name_source(kernel, {file}, "/copy.cl").saved, "");
}

TEST(SourceText, BreaksLongLinesOnlyBetweenStatements) {
  const std::string name(300, 'n');
  EXPECT_EQ(break_long_lines("void " + name + "() { for (;;) f(\"a;b\", ';'); /* c; */ g(); }\n"),
            "void " + name + "() {\n  for (;;) f(\"a;b\", ';');\n  /* c; */ g();\n}\n");
  for (const std::string& same :
       {"#define " + name + " a; b;\n", "#define A \\\n a; " + name + ";\n",
        std::string("a; b; c;\n"), "/* " + name + "; "})
    EXPECT_EQ(break_long_lines(same), same);
}

TEST(CaptureLog, CountsBytesAgainstOneLimit) {
  const TemporaryFolder folder;
  CaptureLog(folder.path()).create();
  EXPECT_TRUE(CaptureLog(folder.path()).reserve(60, 100));
  EXPECT_FALSE(CaptureLog(folder.path()).reserve(41, 100));
  EXPECT_TRUE(CaptureLog(folder.path()).reserve(40, 100));
}

} // namespace
} // namespace cldbg::layer
