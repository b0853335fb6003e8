// Launches from words, from launch lines and from piglit's headers.
#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/launch/argument.hpp"
#include "lib/opencl/launch/kernel_file.hpp"
#include "lib/opencl/launch/piglit.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace cldbg {
namespace {

Launch launch_of(const std::string& words) {
  Launch launch = parse_launch_line({1, "launch", words}, "/kernels/x.cl");
  launch.line = 0;
  return launch;
}

std::string words_of(const Launch& launch) {
  return shell_join(launch_words(launch));
}

std::string header_error(const std::string& text) {
  try {
    find_piglit_header("\n/*!\n" + text + "\n!*/", "x.cl");
  } catch (const Error& failure) {
    return failure.what();
  }
  return "no error";
}

TEST(LaunchLines, OnlyLineCommentsHoldDirectives) {
  const auto found =
      scan_directives("char* s = \"\\\" // cldbg: a\"; char c = '\"'; //cldbg: b  x y\n"
                      "/* // cldbg: c\n*/ // see cldbg: d\n"
                      "  // cldbg: e 1 \\\n  //   2");
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(std::tie(found[0].line, found[0].verb, found[0].text, found[0].follows_code),
            std::tuple(1U, "b", "x y", true));
  EXPECT_EQ(std::tie(found[1].line, found[1].verb, found[1].text, found[1].follows_code),
            std::tuple(4U, "e", "1 2", false));
}

TEST(LaunchLines, PathsStartAtTheKernel) {
  EXPECT_EQ(words_of(launch_of("-I inc --arg a=@in.npy --expect b=as:int:@/out.bin")),
            "-I /kernels/inc --arg a=@/kernels/in.npy --expect b=as:int:@/out.bin");
}

TEST(LaunchLines, TheCommandLineOverrides) {
  const KernelFile file{.source = "testkernel",
                        .launches = {launch_of("--global 8 --local 2 -D N=1 -D M --ulp 3"),
                                     launch_of("--kernel other --global 4")}};
  const auto all = launches_to_run(file, launch_of("--global 32 -D N=2 --tolerance 0.5"));
  ASSERT_EQ(all.size(), 2U);
  EXPECT_EQ(words_of(all[0]), "--global 32 --local 2 -D M -D N=2 --tolerance 0.5");
  const auto chosen = launches_to_run(file, launch_of("--kernel other"));
  ASSERT_EQ(chosen.size(), 1U);
  EXPECT_EQ(words_of(chosen[0]), "--kernel other --global 4");
  EXPECT_EQ(words_of(launches_to_run(file, launch_of("--kernel third")).at(0)),
            "--kernel third -D N=1 -D M");
}

TEST(PiglitHeaders, BecomeLaunches) {
  const auto header = find_piglit_header(R"(/*! A documentation comment. */ /*!
[config]
kernel_name: twice  # for every test
dimensions: 2
global_size: 3 2 0
require_device_extensions: cl_a cl_b
[test]
name: first
arg_in: 1 uchar -1
arg_in: 2 buffer int[4] NULL
arg_out: 0 buffer float2[3] repeat 1 2 \  # continued
    3 tolerance 2 ulp
[test]
expect_test_fail: true
!*/)",
                                         "x.cl");
  ASSERT_EQ(header.value().tests.size(), 2U);
  EXPECT_EQ(words_of(header->tests[0]),
            "--kernel twice --global 3,2 --arg 0=as:float2:zeros:3 --arg 1=as:uchar:255 "
            "--arg 2=as:int:local:4 --expect 0=ulp:2:as:float2:fill:3:1,2,3,1,2,3");
  EXPECT_EQ(header->tests[0].title, "first");
  EXPECT_EQ(header->tests[1].line, 13U);
  EXPECT_TRUE(header->tests[1].check_must_fail);
  EXPECT_EQ(header->tests[1].requirements.device_extensions.size(), 2U);
  EXPECT_FALSE(find_piglit_header("/*! \\brief Adds. */", "x.cl"));
}

TEST(PiglitHeaders, ErrorsNameTheLine) {
  EXPECT_EQ(header_error("[test]\narg_ot: 0 int 1"), "x.cl:4: 'arg_ot' is not a key of [test]");
  EXPECT_EQ(header_error("[test]\narg_in: 0 buffer int[3] 1 2"),
            "x.cl:4: 3 int take 3 numbers, not 2");
  EXPECT_EQ(header_error("[test]\narg_in: 0 int 1.5"), "x.cl:4: '1.5' is no int");
  EXPECT_EQ(header_error("[test]\ndimensions: 2"),
            "x.cl:3: global_size and local_size need 2 sizes above 0");
  EXPECT_EQ(header_error("[test] \n*/"), "x.cl:2: the header does not end with !*/");
}

TEST(LaunchProperties, WordsGiveTheSameLaunch) {
  EXPECT_TRUE(rc::check([](std::uint32_t size, std::uint16_t ulp) {
    const auto text =
        rc::gen::container<std::string>(rc::gen::elementOf(std::string("a1 '\"\\$=,-[]{}#")));
    const Launch launch{.global = {size + std::size_t{1}, 2},
                        .offset = {size, 0},
                        .build = {.defines = {"D=" + *text}, .options = *text},
                        .arguments = {{"a", *text}},
                        .expectations = {{"0", *text}},
                        .tolerance = {ulp, ulp / 7.0}};
    const auto directives = scan_directives("// cldbg: launch " + words_of(launch));
    RC_ASSERT(launch_of(directives.at(0).text) == launch);
  }));
}

TEST(LaunchProperties, AHeaderKeepsItsNumbersInAnyLayout) {
  EXPECT_TRUE(rc::check([](std::vector<int> numbers, int last) {
    numbers.push_back(last);
    const std::vector<std::string> gaps = {" ", "\t ", " \\\n", "\\ # [test]\n  "};
    std::string text = "[test]\narg_in: 0 buffer int[" + std::to_string(numbers.size()) + "]";
    for (const int number : numbers)
      text += *rc::gen::elementOf(gaps) + std::to_string(number);
    const Launch launch = parse_piglit_header(text, "x").tests.at(0);
    const Values values =
        parse_expectation(launch.arguments.at(0).value, builtin_element("int"), {}).values;
    std::vector<int> read(values.count);
    values.write_all(reinterpret_cast<char*>(read.data()));
    RC_ASSERT(read == numbers);
  }));
}

} // namespace
} // namespace cldbg
