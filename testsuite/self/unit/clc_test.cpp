#include "lib/opencl/clc/scanner.hpp"
#include "lib/opencl/clc/tolerance.hpp"
#include "lib/opencl/clc/value.hpp"

#include <gtest/gtest.h>

namespace cldbg::clc {
namespace {

using Texts = std::vector<std::string>;

// "LINE:TEXT" for each comment.
Texts comments(std::string_view source) {
  Texts found;
  for (Scanner scanner(source); const auto piece = scanner.next();)
    if (piece->is_line_comment() || piece->is_block_comment())
      found.push_back(std::to_string(piece->line) + ":" + std::string(piece->text));
  return found;
}

TEST(ClcScanner, FindsCommentsOnlyOutsideLiteralsAndOtherComments) {
  EXPECT_EQ(comments("f(\"// \\\" /*\", '\"'); // a\n/* // b\n*/ x /*/ c */ // d"),
            (Texts{"1:// a", "2:/* // b\n*/", "3:/*/ c */", "3:// d"}));
}

TEST(ClcScanner, JoinsLinesAtABackslash) {
  EXPECT_EQ(comments("// a \\\r\nb\r\n\"c\\\n// d\" // e"), (Texts{"1:// a \\\r\nb", "4:// e"}));
}

TEST(ClcScanner, EndsWhatIsUnclosed) {
  EXPECT_EQ(comments("#error it's\n// a\n\"\\"), Texts{"2:// a"});
  EXPECT_EQ(comments("/* a *"), Texts{"1:/* a *"});
}

TEST(ClcUlps, CountTheStepsThroughZero) {
  EXPECT_EQ(ulp_distance(Scalar::f32, 0x80000000, 0), 0U);
  EXPECT_EQ(ulp_distance(Scalar::f16, 0x8002, 0x0001), 3U);
  EXPECT_EQ(ulp_distance(Scalar::f64, 0xffefffffffffffff, 0x7fefffffffffffff), 0xffdffffffffffffe);
}

TEST(ClcTypes, ThatABufferHoldsHaveOneNameEach) {
  EXPECT_EQ(find_data_type("ushort3")->size(), 8);
  for (const char* name : {"bool", "size_t", "unsigned int", "int1", "float5", ""})
    EXPECT_FALSE(find_data_type(name)) << name;
}

TEST(ClcValues, AreReadFromMemory) {
  EXPECT_EQ(to_text(load_value({Scalar::i16, 3}, "\x01\x00\xfe\xff\x00\x01")), "{1, -2, 256}");
  EXPECT_EQ(to_text(load_value({Scalar::f16, 1}, "\x00\xbe")), "-1.5");
}

} // namespace
} // namespace cldbg::clc
