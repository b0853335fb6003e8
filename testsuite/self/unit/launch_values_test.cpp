// Values, their files and their comparison.
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/opencl/launch/argument.hpp"
#include "lib/opencl/launch/compare.hpp"
#include "lib/opencl/launch/data_files.hpp"
#include "lib/opencl/launch/npy.hpp"
#include "lib/opencl/launch/number_list.hpp"
#include "testsuite/self/unit/launch_types.hpp"

#include <cmath>
#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace cldbg {
namespace {

std::string bytes_of(const Values& values) {
  std::string bytes(values.bytes(), '\x55');
  values.write_all(bytes.data());
  return bytes;
}

// The elements as text, or the error.
std::string shown(const std::function<Values()>& read) {
  try {
    const Values values = read();
    const std::string bytes = bytes_of(values);
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += values.type.size)
      text += (at ? " " : "") + format_element(values.type, &bytes[at]);
    return text;
  } catch (const Error& failure) {
    return failure.what();
  }
}

ElementType type_named(const std::string& name) {
  return name == "body" ? *element_type(sample_struct()) : builtin_element(name);
}

Values npy_values(const std::string& file, const ElementType& type) {
  const auto read = [file](std::size_t offset, std::size_t size, char* place) {
    EXPECT_EQ(file.copy(place, size, offset), size);
  };
  return read_npy("x.npy", file.size(), read, type);
}

struct Case {
  std::string type, text, expected;
};

void check_cases(const std::vector<Case>& cases, Values (*read)(const Case&)) {
  for (const auto& one : cases) {
    const std::string seen = shown([&] { return read(one); });
    if (one.expected.starts_with('!'))
      EXPECT_NE(seen.find(one.expected.substr(1)), seen.npos) << one.text << ": " << seen;
    else
      EXPECT_EQ(seen, one.expected) << one.text;
  }
}

TEST(LaunchValues, Spellings) {
  check_cases({{"int", "1,-2, 010 0x10;1e3 2.0", "1 -2 10 16 1000 2"},
               {"char", "0xff,127", "-1 127"},
               {"ulong", "18446744073709551615", "18446744073709551615"},
               {"long", "-9223372036854775808", "-9223372036854775808"},
               {"float", "0.1f,-0,inf,-inf,nan,0x1p-149", "0.1 -0 inf -inf nan 1e-45"},
               {"half", "0.1,65504,6e-8", "0.1 65500 6e-08"},
               {"float3", "range:2", "{0, 1, 2} {3, 4, 5}"},
               {"float", "range:3:1:-0.5", "1 0.5 0"},
               {"uchar", "range:3:254", "254 255 0"},
               {"int2", "fill:2:7", "{7, 7} {7, 7}"},
               {"int", "fill:3:1,2", "1 2 1"},
               {"body", "1,{2,3,4},5,6,7.5", "{1, {2, 3, 4}, {5, 6}, 7.5}"},
               {"short", "random:2:9:-5:-5", "-5 -5"},
               // The published first outputs of SplitMix64 for this seed.
               {"ulong", "random:2:1234567", "6457827717110365317 3203168211198807973"},
               {"uchar", "256", "!not from 0 to 255"},
               {"uint", "-1", "!not from 0 to"},
               {"ulong", "18446744073709551616", "!not from 0 to"},
               {"int", "1.5", "!not a whole number"},
               {"int", "nan", "!not a whole number"},
               {"float", "1e39", "!too large"},
               {"half", "70000", "!too large"},
               {"int", "12abc", "!not a number"},
               {"int", "1,,2", "!is empty"},
               {"int", "", "!no number"},
               {"int2", "1,2,3", "!takes 2 numbers"},
               {"int4", "{1,2},{3,4}", "!do not fit"},
               {"int", "zeros:0", "!from 1 up"},
               {"int", "zeros:-1", "!from 1 up"},
               {"int", "zeros:4611686018427387904", "!too large"},
               {"int", "range:1:2:3:4", "!too many"},
               {"int", "ones:3", "!'ones:' does not fit"}},
              [](const Case& one) { return parse_values(one.text, type_named(one.type)); });
}

TEST(LaunchValues, TextFiles) {
  check_cases({{"float", "# x\n1.5\t2\n\n3; 4\n\"5\"|6\n,,", "1.5 2 3 4 5 6"},
               {"float", "1.5,2,\n4,5,\n", "!x.txt:1: the last field is empty"},
               {"float", "1;2;3\n4;5;\n6", "!x.txt:2: the last field is empty"},
               {"float", "1,2,\n3,4,5", "!x.txt:1: the last field is empty"},
               {"float", "1,2,3\n4,,", "!x.txt:2: a field at the end of the line is empty"},
               {"float", ",1\n,2", "!x.txt:1: a field before '1' is empty"},
               {"float", "1, 2,\n3, 4\n", "1 2 3 4"},
               {"float2", "{{1, 2,},\n{3,\n4},\n}", "{1, 2} {3, 4}"},
               {"float", "1\n#N/A,2", "!x.txt:2: '#N/A' is not a number"},
               {"float", "1,5;2,5", "!x.txt:1: commas stand inside numbers"},
               {"float", "1\n1,234 5", "!x.txt:2: commas stand inside numbers"},
               {"float", "2\n1,5\n-3,25e-2", "!x.txt:2: '1,5' is ambiguous"},
               {"float", "1.234,5, 2,5", "!'1.234,5' is ambiguous"},
               {"int", "1,234\n17", "!'1,234' is ambiguous"},
               {"int", "1,2\n3,4", "1 2 3 4"},
               {"float", "1,5\n2.5,3", "1 5 2.5 3"},
               {"float", "1,2,3", "1 2 3"},
               {"float", "[1,5]", "1 5"},
               {"float", "x,y\n1,2", "!x.txt:1: 'x' is not a number"}},
              [](const Case& one) {
                const ElementType type = type_named(one.type);
                const std::string bytes = parse_number_list(one.text, type, "x.txt");
                return repeating(bytes, bytes.size() / type.size, type);
              });
}

TEST(LaunchValues, TabsPartTheFieldsOfATable) {
  EXPECT_THROW(parse_number_list("1\t\t3\n4\t5\t6", type_named("int"), "x.tsv"), Error);
  EXPECT_EQ(parse_number_list("\t1\t\t3\t", type_named("char"), "x.txt"), "\1\3");
}

std::string npy_file(const std::string& description, const std::string& shape,
                     const std::string& data, const std::string& fortran = "False") {
  const std::string header =
      "{'descr': " + description + ", 'fortran_order': " + fortran + ", 'shape': " + shape + "}\n";
  return std::string("\x93NUMPY\1\0", 8) + char(header.size()) + '\0' + header + data;
}

TEST(LaunchValues, NumpyFiles) {
  const std::string titled =
      "[(('x', 's0'), '|u1'), (('y', 's1'), '|u1'), (('z', 's2'), '|u1'), ('padding0', '|u1')]";
  check_cases(
      {{"int", npy_file("'>i2'", "(2,)", "\1\2\xff\xfe"), "258 -2"},
       {"float3", npy_file("'|u1'", "(1, 3)", "\1\2\3"), "{1, 2, 3}"},
       {"int", npy_file("'|b1'", "()", "\1"), "1"},
       {"int2", npy_file("[('a', '|i1'), ('', '|V1'), ('b', '<u2')]", "(1,)", "\xff.\1\1"),
        "{-1, 257}"},
       // PyOpenCL's uchar3, alone and in a struct.
       {"int3", npy_file(titled, "(2,)", "\1\2\3.\4\5\6."), "{1, 2, 3} {4, 5, 6}"},
       {"int",
        npy_file(R"([('it\'s "', '|i1'), ('p', )" + titled + ", (2,))]", "(1,)",
                 "\7\1\2\3.\4\5\6."),
        "7 1 2 3 4 5 6"},
       {"int", npy_file("[('a', [('b', '<f8', (999999,))], (999999,))]", "(1,)", ""), "!more than"},
       {"char", npy_file("'|u1'", "(2,)", "\1\xff"), "!x.npy: index 1: 255 is no char"},
       {"float3", npy_file("'|u1'", "(3, 4)", "aaaabbbbcccc"), "!drop the padding"},
       {"int", npy_file("'|u1'", "(2, 2)", "abcd", "True"), "!Fortran"},
       {"int", npy_file("'<i4'", "(2,)", "abcd"), "!needs 8 bytes"},
       {"int", npy_file("'<i4'", "(4294967296, 4294967296)", ""), "!too large"},
       {"int", npy_file("'|O'", "(1,)", "abcdefgh"), "!no type like"},
       {"int", "PK\3\4 a zip archive", "!not a NumPy array"}},
      [](const Case& one) { return npy_values(one.text, type_named(one.type)); });
}

bool matches(const char* type, const char* expected, const char* seen, const Tolerance& tolerance) {
  const ElementType element = builtin_element(type);
  return compare(parse_values(expected, element), bytes_of(parse_values(seen, element)).data(),
                 tolerance)
             .mismatches == 0;
}

TEST(LaunchCompare, SpecialValues) {
  const Tolerance any{UINT64_MAX, 1e300};
  for (const char* type : {"half", "float", "double"}) {
    EXPECT_TRUE(matches(type, "nan", "-nan", {}));
    EXPECT_TRUE(matches(type, "inf", "inf", {}));
    EXPECT_FALSE(matches(type, "nan", "1", any));
    EXPECT_FALSE(matches(type, "1", "nan", any));
    EXPECT_FALSE(matches(type, "inf", "-inf", any));
    EXPECT_FALSE(matches(type, "inf", "65504", any));
    EXPECT_FALSE(matches(type, "0", "-0", {}));
    EXPECT_TRUE(matches(type, "0", "-0", {.ulp = 0}));
    EXPECT_TRUE(matches(type, "0", "-0", {.absolute = 0}));
  }
  EXPECT_TRUE(matches("float", "0x1p-149", "-0x1p-149", {.ulp = 2}));
  EXPECT_FALSE(matches("float", "0x1p-149", "-0x1p-149", {.ulp = 1}));
  EXPECT_FALSE(matches("int", "1", "2", {.ulp = 5}));
  EXPECT_TRUE(matches("int", "1", "2", {.absolute = 1}));
  EXPECT_FALSE(matches("long", "9007199254740992", "9007199254740993", {.absolute = 0.5}));
}

TEST(LaunchCompare, CountsElementsAndIgnoresPadding) {
  const Values expected = parse_values("zeros:100000", builtin_element("int3"));
  std::string seen = bytes_of(expected);
  seen[12] = seen[99'999 * 16 + 4] = seen[99'999 * 16 + 8] = 1;
  const ValueComparison result = compare(expected, seen.data(), {});
  EXPECT_EQ(result.mismatches, 1U);
  ASSERT_EQ(result.first.size(), 2U);
  EXPECT_EQ(result.first[0].index, 99'999U);
  EXPECT_EQ(result.first[0].path, ".y");
}

TEST(LaunchValues, EveryHalfReadsBack) {
  for (unsigned bits = 0; bits <= 0xffff; bits += 7) {
    const char* place = reinterpret_cast<const char*>(&bits);
    char again[2];
    parse_scalar(Scalar::f16, format_scalar(Scalar::f16, place), again);
    ASSERT_TRUE(scalars_match(Scalar::f16, place, again, {})) << bits;
  }
}

std::size_t below(std::size_t limit) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, limit));
}

ElementType any_type() {
  static const auto types = sample_types();
  return *element_type(types[below(types.size())]);
}

// Any bits at all, so NaN and subnormal numbers too.
std::string any_elements(const ElementType& type) {
  const std::string count = std::to_string((1 + below(9)) * type.size);
  return bytes_of(parse_values("random:" + count + ":" + std::to_string(below(1 << 30)),
                               builtin_element("uchar")));
}

TEST(LaunchProperties, SavedFilesReadBack) {
  const TemporaryFolder folder;
  EXPECT_TRUE(rc::check([&] {
    const ElementType type = any_type();
    const std::string bytes = any_elements(type);
    for (const char* name : {"x.npy", "x.bin", "x.txt", "x.csv"}) {
      write_data_file(folder.path() / name, type, {bytes.size() / type.size}, bytes);
      const Values values = read_data_file(folder.path() / name, type);
      RC_ASSERT(values.bytes() == bytes.size());
      RC_ASSERT(compare(values, bytes.data(), {}).mismatches == 0U);
    }
  }));
}

TEST(LaunchProperties, AnyPartOfAValueEqualsThatPartOfTheWhole) {
  EXPECT_TRUE(rc::check([] {
    const char* spellings[] = {"range:5000:3:2", "random:5000:7", "random:5000:1:2:9",
                               "fill:5000:3"};
    const Values values = parse_values(spellings[below(4)], any_type());
    const std::size_t first = below(4990);
    std::string part(10 * values.type.size, '\1');
    values.write(first, 10, part.data());
    RC_ASSERT(part == bytes_of(values).substr(first * values.type.size, part.size()));
  }));
}

TEST(LaunchProperties, UlpCountsRepresentableValues) {
  EXPECT_TRUE(rc::check([] {
    const float start = std::ldexp(float(below(2001)) - 1000, int(below(250)) - 160);
    const std::size_t steps = 1 + below(20);
    float end = start;
    for (std::size_t at = 0; at < steps; ++at)
      end = std::nextafter(end, INFINITY);
    const auto within = [&](std::uint64_t ulp) {
      return scalars_match(Scalar::f32, reinterpret_cast<const char*>(&start),
                           reinterpret_cast<const char*>(&end), {ulp});
    };
    RC_ASSERT(within(steps) && !within(steps - 1));
  }));
}

TEST(LaunchProperties, ACutNumpyFileIsRefused) {
  EXPECT_TRUE(rc::check([] {
    const ElementType type = builtin_element("short2");
    const std::string data = any_elements(type);
    const std::string file = npy_header(type, {data.size() / type.size}) + data;
    RC_ASSERT((file.size() - data.size()) % 64 == 0U);
    RC_ASSERT_THROWS_AS(npy_values(file.substr(0, below(file.size())), type), Error);
  }));
}

} // namespace
} // namespace cldbg
