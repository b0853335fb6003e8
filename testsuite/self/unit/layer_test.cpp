#include "lib/base/support/text.hpp"
#include "lib/observe/layer/capture_log.hpp"
#include "lib/observe/layer/source_text.hpp"

#include <gtest/gtest.h>

namespace cldbg::layer {
namespace {

const std::string kernel = "__kernel void k(__global int* p) {\n  *p = 1;\n}";

// "TEXT_LINE FILE:LINE" for each origin.
std::vector<std::string> origins_in(const NamedSource& named) {
  std::vector<std::string> origins;
  for (const Origin& it : named.origins)
    origins.push_back(std::to_string(it.text_line) + " " + fs::path(it.file).filename().string() +
                      ":" + std::to_string(it.line));
  return origins;
}

using Lines = std::vector<std::string>;
using Files = std::map<fs::path, std::string>;

TEST(SourceText, NamesEachStretchAfterItsFile) {
  const TemporaryFolder folder;
  const fs::path file = fs::canonical(folder.path()) / "k.cl";
  write_file(file, "\xef\xbb\xbf\r\n\r\n__kernel void k(__global int* p) {\r\n  *p = 1;\r\n}\r\n");
  const std::string text = "#define N 4\n" + kernel + "\nint tail;\n";
  const NamedSource named = name_source(text, "", {folder.path() / "gone.cl", file}, "/copy.cl");
  EXPECT_EQ(origins_in(named), (Lines{"1 copy.cl:1", "2 k.cl:3", "5 copy.cl:5"}));
  EXPECT_EQ(named.files_to_save, (Files{{"/copy.cl", text}}));
  EXPECT_EQ(name_source(kernel + "\n", "", {file}, "/copy.cl").files_to_save, Files{});
  EXPECT_EQ(with_line_directives(name_source(kernel, "", {file}, "/copy.cl"), ""),
            "#line 3 \"" + file.string() + "\"\n" + kernel + "\n");
}

TEST(SourceText, MakesTheFilesThatLineDirectivesMakeUp) {
  const std::string text = "#line 2 \"/gone/a.cl\"\nint a;\n# line 1 \"../b.cl\"\nint b;\n"
                           "#line 4 \"/gone/a.cl\"\nint c;\n#line 1 \"/gone/a.cl\"\nint again;";
  const NamedSource named = name_source(text, "", {}, "/cache/copy.cl");
  EXPECT_EQ(origins_in(named), (Lines{"2 a.cl:2", "4 b.cl:1", "6 a.cl:4", "8 copy.cl:8"}));
  EXPECT_EQ(named.files_to_save, (Files{{"/cache/gone/a.cl", "\nint a;\n\nint c;\n"},
                                        {"/cache/b.cl", "int b;\n"},
                                        {"/cache/copy.cl", text}}));
}

TEST(SourceText, KeepsTheLinesOfATextThatMayCountThem) {
  const std::string text = "void " + std::string(300, 'n') + "() { f(); g(HERE); }\n";
  EXPECT_NE(name_source(text, "-DHERE=1", {}, "/copy.cl").text, text);
  EXPECT_EQ(name_source(text, "-DHERE=__LINE__", {}, "/copy.cl").text, text);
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
