#include "lib/base/support/error.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/opencl/binary/container.hpp"
#include "lib/opencl/binary/debug_report.hpp"
#include "lib/opencl/binary/listing.hpp"
#include "lib/opencl/binary/spirv.hpp"
#include "lib/opencl/dump/specialisation.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace cldbg {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

std::string number(std::uint64_t value, int width) {
  std::string bytes;
  for (int at = 0; at < width; ++at)
    bytes += static_cast<char>(value >> 8 * at);
  return bytes;
}

std::string counted(const std::string& bytes) {
  return number(bytes.size(), 4) + bytes;
}

std::string pocl_files(const Files& files) {
  std::string bytes;
  for (const auto& [name, content] : files)
    bytes += counted("/" + name) + counted(content);
  return bytes;
}

// One kernel, k(__global int* data), with 16 bytes of __local memory and groups of 4.
std::string pocl_archive(const Files& kernel_files, unsigned version = 11, unsigned flags = 2) {
  const std::string root = pocl_files({{"program.bc", "ir"}}), files = pocl_files(kernel_files);
  const std::string arguments = number(0x11a3, 4) + number(0x119b, 4) + std::string(16, '\0') +
                                counted("data") + counted("int*");
  const std::string sub_group_size = version < 12 ? number(0, 4) : number(8, 4) + number(2, 4);
  const std::string record = number(files.size(), 8) + number(arguments.size(), 4) + counted("k") +
                             number(1, 4) + number(1, 4) + number(4, 8) + number(1, 8) +
                             number(1, 8) + number(16, 8) + counted("") + number(31, 4) +
                             sub_group_size + arguments + files;
  return "poclbin\0"s + number(1, 8) + number(version, 4) + number(1, 4) + number(flags, 8) +
         number(1, 4) + "AB/" + std::string(37, 'C') + '\0' + (flags & 2 ? number(0, 8) : "") +
         number(root.size(), 8) + root + number(record.size() + 8, 8) + record;
}

std::string seed(const std::string& name) {
  return read_bytes(data_folder() / "testsuite/self/fuzz/binary.seeds" / name, max_binary_bytes);
}

std::string refusal(const std::string& bytes) {
  try {
    read_container(bytes);
  } catch (const Error& failure) {
    return failure.what();
  }
  return "";
}

Files members_of(const std::string& bytes) {
  Files files;
  for (const Member& member : read_container(bytes).members)
    files[member.path] = member.content;
  return files;
}

Files any_files() {
  const auto name = rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::inRange('a', 'f')));
  Files files;
  for (const auto& [path, content] :
       *rc::gen::resize(12, rc::gen::container<Files>(name, rc::gen::arbitrary<std::string>())))
    files["k/" + path] = "-" + content; // So that it has no format's first bytes.
  return files;
}

std::string any_binary() {
  const auto name = *rc::gen::element("", "pocl.bin", "intel.bin");
  return *name ? seed(name) : pocl_archive(any_files());
}

std::size_t any_index(std::size_t least, std::size_t end) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, end));
}

RC_GTEST_PROP(Container, GivesBackWhatWasPacked, (bool has_program_variables)) {
  Files files = any_files();
  const std::string archive =
      pocl_archive(files, *rc::gen::element(9U, 10U, 11U, 12U), has_program_variables ? 2 : 0);
  files["program.bc"] = "ir";
  RC_ASSERT(members_of(archive) == files);
}

RC_GTEST_PROP(Container, RefusesEveryTruncation, ()) {
  const std::string whole = any_binary();
  RC_ASSERT(refusal(whole.substr(0, any_index(4, whole.size()))).starts_with("truncated"));
}

RC_GTEST_PROP(Container, KeepsChangedBinariesWithinBounds, (char byte)) {
  std::string bytes = any_binary();
  const std::size_t start = any_index(0, bytes.size());
  std::fill_n(bytes.begin() + start, std::min(any_index(1, 9), bytes.size() - start), byte);
  if (!refusal(bytes).empty())
    return;
  std::size_t total = 0;
  for (const auto& [path, content] : members_of(bytes)) {
    RC_ASSERT(("/top" / fs::path(path)).lexically_normal().string().starts_with("/top/"));
    total += content.size();
  }
  RC_ASSERT(total <= bytes.size());
}

TEST(Container, RefusesNamesThatLeaveTheFolder) {
  for (const std::string& name : {"../x"s, "k/../../x"s, "/etc/x"s, ""s, "k/"s, "k/./x"s, "a\0b"s,
                                  "\x1b[2J"s, std::string(300, 'n')})
    EXPECT_THAT(refusal(pocl_archive({{name, ""}})), HasSubstr("not a safe file name")) << name;
  std::string archive = pocl_archive({});
  EXPECT_THAT(refusal(archive.replace(archive.find("AB/"), 3, "../")), HasSubstr("build hash"));
}

TEST(Container, RefusesMembersThatCollide) {
  EXPECT_THAT(refusal(pocl_archive({{"program.bc", ""}})), HasSubstr("two members"));
  EXPECT_THAT(refusal(pocl_archive({{"k", ""}, {"k-1", ""}, {"k/x", ""}})),
              HasSubstr("both a member and a folder"));
}

TEST(Container, RefusesDamagedMembers) {
  const Files intact = members_of(seed("intel.bin"));
  for (const std::string& whole :
       {intact.at("program.o"), intact.at("program.bc"), seed("module.spv")}) {
    EXPECT_EQ(refusal(pocl_archive({{"k/x", whole}})), "");
    EXPECT_THAT(refusal(pocl_archive({{"k/x", whole.substr(0, whole.size() - 4)}})),
                HasSubstr("k/x"));
  }
}

TEST(Container, ReadsPoclKernels) {
  const KernelFacts kernel = read_container(pocl_archive({}, 12)).kernels.at(0);
  EXPECT_EQ(kernel.name, "k");
  EXPECT_EQ(kernel.required_group_size, (GroupSize{4, 1, 1}));
  EXPECT_EQ(kernel.local_memory, 16);
  const KernelArgument argument = kernel.arguments->at(0);
  EXPECT_EQ(argument.address_space + " " + argument.type + argument.name, "global int*data");
}

TEST(Container, LeavesWhatItDoesNotKnow) {
  EXPECT_EQ(read_container("kernel void k() {}").format, Format::unknown);
  const Container future = read_container(pocl_archive({}, 13));
  EXPECT_EQ(future.version, "13");
  EXPECT_TRUE(future.members.empty());
}

// Each instruction is its opcode and its operands.
std::string spirv_module(const std::vector<std::vector<std::uint32_t>>& instructions) {
  std::string bytes = number(0x07230203, 4) + number(0x10200, 4) + std::string(12, '\0');
  for (const auto& words : instructions)
    for (const std::uint32_t& word : words)
      bytes += &word == words.data() ? number(word, 2) + number(words.size(), 2) : number(word, 4);
  return bytes;
}

TEST(Spirv, GivesTheKernelsParameters) {
  const SpirvModule module = read_spirv(spirv_module({
      {15, 6, 20, 'k'},                // The kernel %20,
      {16, 20, 17, 8, 2, 1},           // for groups of 8 x 2.
      {5, 21, 'p'},                    // %21 is called p,
      {71, 23, 38, 0},                 // and %23 is zero-extended.
      {21, 1, 8, 0},                   // char
      {22, 2, 32},                     // float
      {23, 3, 2, 3},                   // float3
      {43, 1, 4, 5},                   // 5
      {28, 5, 1, 4},                   // char[5]
      {30, 6, 1, 3, 5},                // A struct of char, float3 and char[5].
      {32, 7, 5, 6},                   // A __global pointer to that.
      {32, 8, 4, 3},                   // __local float3 *
      {25, 9, 2, 1, 0, 1, 0, 0, 0, 1}, // A write-only array of 2-D images.
      {54, 0, 20, 0, 0},               // The function,
      {55, 7, 21},                     // and its parameters.
      {55, 8, 22},
      {55, 1, 23},
      {55, 9, 24},
      {56},
  }));
  EXPECT_EQ(module.version, "1.2");
  EXPECT_EQ(module.kernels.at(0).required_group_size, (GroupSize{8, 2, 1}));
  std::vector<std::string> arguments;
  for (const KernelArgument& it : *module.kernels[0].arguments)
    arguments.push_back(it.address_space + it.access + " " + it.type + " " + it.name);
  EXPECT_THAT(arguments, ElementsAre("global struct* p", "local float3* 1", "private uchar 2",
                                     "globalwrite_only image2d_array_t 3"));
  const SourceType& record = module.declarations.functions.at(0).parameters[0].type;
  EXPECT_EQ(record.parts.at(1).member_offset, 16);
  EXPECT_EQ(record.parts.at(2).member_offset, 32);
  EXPECT_EQ(record.size, 48);
}

TEST(Spirv, RefusesTypesWithoutEnd) {
  const auto with_type = [](const std::vector<std::uint32_t>& type) {
    return refusal(spirv_module({{15, 6, 2, 'k'}, type, {54, 0, 2, 0, 0}, {55, 1, 3}, {56}}));
  };
  EXPECT_THAT(with_type({30, 1, 1}), HasSubstr("nested more than"));
  EXPECT_THAT(with_type({30, 1, 9}), HasSubstr("does not define the type %9"));
  EXPECT_THAT(with_type({23, 1}), HasSubstr("truncated"));
}

TEST(Ptx, GivesKernelsAndDropsTheFinalNul) {
  const std::string text = seed("scale.ptx"), binary = text + '\0';
  const Container container = read_container(binary);
  EXPECT_EQ(container.members.at(0).content, text);
  const KernelFacts& kernel = container.kernels.at(0);
  EXPECT_EQ(kernel.name, "scale");
  EXPECT_EQ(kernel.required_group_size, (GroupSize{8, 2, 1}));
  std::vector<std::string> arguments;
  for (const KernelArgument& argument : *kernel.arguments)
    arguments.push_back(argument.address_space + " " + argument.type);
  EXPECT_THAT(arguments,
              ElementsAre("global .u64", "private .f32", "local .u64", "private .b8[32]"));
}

TEST(Ptx, RefusesEveryCutInsideAKernel) {
  const std::string text = seed("scale.ptx");
  for (std::size_t end = text.find(".entry") + 6; end < text.rfind('}'); ++end)
    EXPECT_THAT(refusal(text.substr(0, end)), HasSubstr("truncated")) << end;
}

TEST(Ptx, ReadsFileNames) {
  const PtxModule module =
      read_ptx(R"(.version 8.0 .target sm_90 .file 2 "/\303\251 \"a\".cl", 1, 2)");
  EXPECT_EQ(module.files.at(2), "/\303\251 \"a\".cl");
  EXPECT_EQ(read_ptx(R"(.version 3.2 .target sm_20 .file 1 "/src" "a.cl")").files.at(1),
            "/src/a.cl");
}

TEST(DebugReport, TellsDroppedFromMovedAndUnrelated) {
  const SourceInfo source{
      .functions = {{.name = "helper", .locals = {{"sum", "int", 2}}},
                    {.name = "other", .is_kernel = true, .locals = {{"theirs", "int", 5}}},
                    {.name = "k",
                     .is_kernel = true,
                     .locals = {{"i", "int", 8},
                                {"i", "long", 9},
                                {"tile", "int[4]", 10},
                                {"moved", "int", 11}},
                     .references = {"helper"}}}};
  const std::vector<DebugVariable> found = {{"k", "i", 9, "long", Location::everywhere},
                                            {"k", "moved", 500, "int", Location::partly},
                                            {"", "tile", 10, "int[4]", Location::none},
                                            {"", "theirs", 5, "int", Location::none}};
  std::vector<std::string> rows;
  for (const DebugVariable& variable : compare_with_source(found, source, "k"))
    rows.push_back(variable.name + " " + std::string(location_name(variable.location)));
  EXPECT_THAT(rows,
              ElementsAre("sum dropped", "i dropped", "i everywhere", "tile none", "moved partly"));
}

TEST(DebugReport, JoinsNeighbouringLines) {
  EXPECT_EQ(format_lines({1, 2, 3, 5, 7, 8}), "1-3, 5, 7-8");
}

TEST(Specialisation, GivesEachLaunchItsOwnObject) {
  DumpedDevice device;
  for (const char* folder : {"0-0-0", "8-1-1-goffs0-smallgrid", "8-1-1-smallgrid", "8-1-1-goffs0",
                             "5-2-1-goffs0-smallgrid"})
    device.objects.push_back({.file = "k/"s + folder + "/k.so", .kernel = "k"});
  assign_launches(device, {{.kernel = "k", .local = {8}},
                           {.kernel = "k", .local = {8}, .offset = {3}},
                           {.kernel = "k", .global = {1 << 20}, .local = {8}},
                           {.kernel = "k", .global = {10, 10}},
                           {.kernel = "another", .local = {8}}});
  std::vector<std::vector<std::size_t>> launches;
  for (const DumpedObject& object : device.objects)
    launches.push_back(object.launches);
  EXPECT_EQ(launches, (decltype(launches){{}, {0}, {1}, {2}, {3}}));
}

TEST(Specialisation, WorksOutTheSizesThatTheRuntimeChose) {
  DumpedDevice device{.objects = {{.file = "k/16-1-1-goffs0-smallgrid/k.so", .kernel = "k"},
                                  {.file = "k/512-1-1-goffs0-smallgrid/k.so", .kernel = "k"}}};
  assign_launches(device, {{.kernel = "k", .global = {1024}}, {.kernel = "k", .global = {16}}});
  EXPECT_THAT(device.objects[0].launches, ElementsAre(1));
  EXPECT_THAT(device.objects[1].launches, ElementsAre(0));
}

} // namespace
} // namespace cldbg
