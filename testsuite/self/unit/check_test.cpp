// From Oclgrind's log to findings. testsuite/self/run-check.exp has the real Oclgrind.
#include "lib/observe/check/bitcode.hpp"
#include "lib/observe/check/findings.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace cldbg::checks {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string logged_message(const char* title, int work_item, int line,
                           const char* instruction = "store i32 %1, i32 addrspace(1)* %2") {
  return fmt::format("\n{}\n\tKernel: k\n\tEntity: Global({},0,0) Local(0,0,0) Group(0,0,0)\n"
                     "\t  {}\n\tAt line {} (column 3) of /a: b/k.cl:\n\t  excerpt\n\t\n",
                     title, work_item, instruction, line);
}

std::string logged_launch(const std::string& messages) {
  return announcement_of({.kernel = "k", .global = {8}, .local = {4}},
                         R"({"clang": "", "continued_lines": [], "forks": [],
                             "misjudged_builtin": ""})") +
         "\n" + messages;
}

std::vector<std::string> findings_of(const std::string& messages) {
  std::vector<std::string> found;
  for (const Finding& it : findings_in(read_log(logged_launch(messages))).list)
    found.push_back(fmt::format("{}:{}: {} {}", it.culprit.place.file, it.culprit.place.line,
                                format_sizes(it.culprit.work_item), it.description));
  return found;
}

constexpr const char* write_before_start =
    "Invalid write of size 4 at global memory address 0x1fffffffffffc";
constexpr const char* undefined_to_local =
    "Uninitialized value written to local memory address 0x1000000000000";
constexpr const char* undefined_branch = "Controlflow depends on uninitialized value";

TEST(CheckFindings, ComeOnceForALine) {
  EXPECT_THAT(
      findings_of(logged_message(write_before_start, 1, 5) +
                  logged_message(write_before_start, 2, 5)),
      ElementsAre("/a: b/k.cl:5: 1 writes out of bounds: 4 bytes at offset -4 in __global memory"));
}

TEST(CheckFindings, LeaveOutValuesThatAnotherFaultOfTheGroupMayExplain) {
  EXPECT_THAT(findings_of(logged_message(undefined_branch, 0, 6) +
                          logged_message(write_before_start, 1, 5) +
                          logged_message(undefined_branch, 4, 7)),
              ElementsAre(HasSubstr(":5: 1 writes out"), HasSubstr(":7: 4 uses an uninitialised")));
}

TEST(CheckFindings, GoByTheDestinationOfACopy) {
  EXPECT_THAT(
      findings_of(logged_message(undefined_to_local, 0, 5) +
                  logged_message(undefined_to_local, 0, 6, "call void @llvm.memcpy.p3i8.p3i8.i64") +
                  logged_message(undefined_to_local, 0, 7, "call void @llvm.memcpy.p1i8.p3i8.i64")),
      ElementsAre(HasSubstr(":7: 0 writes an uninitialised value to __global")));
}

TEST(CheckFindings, KeepAMessageThatIsNotKnown) {
  EXPECT_THAT(findings_of(logged_message("Something new", 3, 5)),
              ElementsAre(HasSubstr("3 makes Oclgrind report: Something new")));
}

TEST(CheckLog, CanEndAnywhere) {
  const std::string text = logged_launch(logged_message(write_before_start, 1, 5));
  for (std::size_t size = 0; size < text.size(); ++size)
    EXPECT_LE(findings_in(read_log(text.substr(0, size))).list.size(), 1U);
}

TEST(CheckShuffles, BecomeSingleLanesOnlyIfOclgrindMisreadsThem) {
  const std::string start = "  %5 = shufflevector <2 x float> %3, <2 x float> %4, <2 x i32> ";
  EXPECT_EQ(adapted_assembly(start + "<i32 1, i32 2>"), start + "<i32 1, i32 2>");
  EXPECT_EQ(adapted_assembly(start + "<i32 undef, i32 2>, !dbg !9"),
            "  %cldbg.1.1.lane = extractelement <2 x float> %4, i32 0, !dbg !9\n"
            "  %cldbg.1.1 = insertelement <2 x float> zeroinitializer, float %cldbg.1.1.lane, "
            "i32 1, !dbg !9\n"
            "  %5 = bitcast <2 x float> %cldbg.1.1 to <2 x float>, !dbg !9");
}

} // namespace
} // namespace cldbg::checks
