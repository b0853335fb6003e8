// The C library, from C++, on two PoCL devices of one name and one of another kind.
// It is built with sanitizers.
#include "lib/host/cl_util.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <memory>
#include <set>

// The runtime and its compiler keep memory until the process ends.
extern "C" __attribute__((visibility("default"))) const char* __lsan_default_suppressions() {
  return "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:libhwloc\nleak:libOpenCL\n";
}

namespace {

namespace fs = std::filesystem;

std::string owned(const char* text) {
  const std::unique_ptr<const char, void (*)(const char*)> owner(
      text, [](const char* memory) { std::free(const_cast<char*>(memory)); });
  return text ? text : "(null)";
}

bool holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

constexpr const char* kernel_text =
    "__kernel void testkernel(__global int* data) { data[0] = ANSWER; }";

class Host : public testing::Test {
protected:
  static void SetUpTestSuite() {
    // Later versions have other names for these, but know both. PoCL lists "basic" first.
    setenv("POCL_DEVICES", "basic pthread pthread", 1);
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }

  void SetUp() override {
    std::string name = (fs::temp_directory_path() / "cldbg host's \"test\" XXXXXX").string();
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = fs::canonical(name);
    for (int at = 0; at < 3; ++at) {
      const std::string index = std::to_string(at);
      const cldbg_device_choice choice = {"pocl", index.c_str(), 0};
      devices[at] = cldbg_choose_device(&choice, &error);
      ASSERT_NE(devices[at], nullptr) << error.message;
    }
    context = clCreateContext(nullptr, 3, devices, nullptr, nullptr, nullptr);
    ASSERT_NE(context, nullptr);
  }

  void TearDown() override {
    if (program)
      clReleaseProgram(program);
    if (context)
      clReleaseContext(context);
    fs::remove_all(folder);
  }

  fs::path write(const std::string& name, const std::string& text) {
    std::ofstream(folder / name, std::ios::binary) << text;
    return folder / name;
  }

  void create(const std::string& text) {
    program = cldbg_create_program(context, write("k.cl", text).c_str(), &error);
    ASSERT_NE(program, nullptr) << error.message;
  }

  std::set<fs::path> saved() {
    return {fs::directory_iterator(folder / "deep/er"), fs::directory_iterator()};
  }

  // What the kernel in a saved binary writes on DEVICE.
  int run_binary(const fs::path& file, cl_device_id device) {
    size_t size = 0;
    const auto* bytes = reinterpret_cast<const unsigned char*>(read_file(file.c_str(), &size));
    cl_int code = CL_SUCCESS;
    cl_program loaded =
        clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, &code);
    CHK_ERR("clCreateProgramWithBinary", code)
    std::free(const_cast<unsigned char*>(bytes));
    CHK(clBuildProgram(loaded, 1, &device, "", nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(loaded, "testkernel", nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    cl_mem buffer = clCreateBuffer(context, 0, sizeof(int), nullptr, nullptr);
    int answer = 0;
    CHK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer))
    CHK(clEnqueueTask(queue, kernel, 0, nullptr, nullptr))
    CHK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof answer, &answer, 0, nullptr, nullptr))
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseKernel(kernel);
    clReleaseProgram(loaded);
    return answer;
  }

  fs::path folder;
  cl_device_id devices[3] = {};
  cl_context context = nullptr;
  cl_program program = nullptr;
  cldbg_error error = {};
};

TEST_F(Host, NamesEveryErrorCodeOfOpenCL3) {
  std::set<std::string> names;
  for (int code = 0; code >= -72; --code)
    if (code > -20 || code < -29)
      names.insert(get_clerror_string(code));
  EXPECT_EQ(names.size(), 63U);
  EXPECT_EQ(names.count("Unknown"), 0U);
  EXPECT_STREQ(get_clerror_string(-72), "CL_MAX_SIZE_RESTRICTION_EXCEEDED");
  EXPECT_STREQ(get_clerror_string(-20), "Unknown");
}

TEST_F(Host, ReadsFilesOfAnyContent) {
  for (const std::string& text : {std::string(), std::string("a\0b", 3), std::string(65537, 'x')}) {
    size_t size = 1;
    const char* content = read_file(write("file", text).c_str(), &size);
    EXPECT_EQ(std::string(content, size + 1), text + '\0');
    owned(content);
  }
  EXPECT_EQ(read_file((folder / "absent").c_str(), nullptr), nullptr);
  EXPECT_EQ(cldbg_read_file(folder.c_str(), nullptr, &error), nullptr);
  EXPECT_TRUE(holds(error.message, "Is a directory")) << error.message;

  fs::resize_file(folder / "file", CLDBG_MAX_FILE_BYTES + 1);
  EXPECT_EQ(cldbg_read_file((folder / "file").c_str(), nullptr, &error), nullptr);
  EXPECT_TRUE(holds(error.message, "limit")) << error.message;
}

TEST(HostDeathTest, MacrosExitAndEvaluateOnce) {
  int calls = 0;
  CHK((++calls, CL_SUCCESS));
  EXPECT_EQ(calls, 1);
  EXPECT_EXIT(CHK(CL_INVALID_VALUE + 0), testing::ExitedWithCode(1),
              "host_test.cpp:[0-9]+: error: .*CL_INVALID_VALUE");
}

TEST_F(Host, ChoosesDevicesOrSaysWhyNot) {
  EXPECT_NE(devices[0], devices[1]);
  const cldbg_device_choice cpu = {"PORTABLE", nullptr, CL_DEVICE_TYPE_CPU};
  EXPECT_EQ(cldbg_choose_device(&cpu, nullptr), devices[0]);
  const std::pair<cldbg_device_choice, std::string> refusals[] = {
      {{"no such", nullptr, 0}, "no OpenCL platform is 'no such'"},
      {{"pocl", "3", 0}, "no OpenCL device is '3' (there are 3)"},
      {{"pocl", nullptr, CL_DEVICE_TYPE_GPU}, "no OpenCL GPU device"}};
  for (const auto& [choice, message] : refusals) {
    EXPECT_EQ(cldbg_choose_device(&choice, &error), nullptr);
    EXPECT_TRUE(holds(error.message, message)) << error.message;
  }
}

TEST_F(Host, TakesExtensionsAsWholeWords) {
  EXPECT_TRUE(cldbg_device_has_extension(devices[0], "cl_khr_fp64"));
  EXPECT_FALSE(cldbg_device_has_extension(devices[0], "cl_khr_fp6"));
  EXPECT_FALSE(cldbg_device_has_extension(devices[0], ""));
  const unsigned all = CLDBG_BUILD_WERROR | CLDBG_BUILD_DEBUG | CLDBG_BUILD_EXTENSIONS;
  const std::string options = owned(cldbg_build_options(devices[0], all, "-DX", &error));
  EXPECT_TRUE(options.starts_with("-Werror -cl-opt-disable -g -D HAVE_cl_")) << options;
  EXPECT_TRUE(holds(options, " -D HAVE_cl_khr_fp64 ")) << options;
  EXPECT_FALSE(holds(options, "HAVE_ ")) << options;
  EXPECT_TRUE(options.ends_with(" -DX")) << options;
  EXPECT_EQ(owned(cldbg_build_options(devices[0], 0, nullptr, &error)), "");
}

TEST_F(Host, DescribesEveryDevice) {
  testing::internal::CaptureStdout();
  print_clinfo();
  const std::string text = testing::internal::GetCapturedStdout();
  EXPECT_TRUE(holds(text, "Name: Portable Computing Language"));
  EXPECT_TRUE(holds(text, "Device 1\n"));
}

TEST_F(Host, BuildLogNamesTheUsersFileAndLine) {
  write("good.h", "#define GOOD 1\r\n");
  create("\xef\xbb\xbf#include \"good.h\"\r\n\r\nint f(void) { return GOOD + absent; }");
  EXPECT_FALSE(cldbg_build_program(program, devices[0], nullptr, folder.c_str(), &error));
  EXPECT_EQ(error.code, CL_BUILD_PROGRAM_FAILURE);
  const std::string log = owned(cldbg_build_log(program, devices[0], &error));
  EXPECT_TRUE(holds(log, (folder / "k.cl:3:").string())) << log;
  EXPECT_FALSE(holds(log, "GOOD")) << log;
}

TEST(HostDigest, ChangesWhenCodeMoves) {
  const auto digest = [](const char* text) {
    return owned(cldbg_options_with_digest(text, "-g", nullptr));
  };
  EXPECT_EQ(digest("int a;"), digest("int a;\n  // one\r\n\n// two"));
  EXPECT_NE(digest("int a;"), digest("// one\nint a;"));
  EXPECT_NE(digest("int a;\n// one\nint b;"), digest("int a;\nint b;\n// one"));
}

TEST_F(Host, RefusesSourceWithNulBytes) {
  const fs::path file = write("k.cl", std::string("a\nb\0", 4));
  EXPECT_EQ(cldbg_create_program(context, file.c_str(), &error), nullptr);
  EXPECT_TRUE(holds(error.message, "k.cl:2: a NUL byte")) << error.message;
}

TEST_F(Host, SavesABinaryForEachDeviceOfOneName) {
  create(kernel_text);
  ASSERT_EQ(clBuildProgram(program, 2, devices + 1, "-DANSWER=42", nullptr, nullptr), CL_SUCCESS);
  ASSERT_TRUE(cldbg_save_binaries(program, (folder / "deep/er").c_str(), &error)) << error.message;
  const auto files = saved();
  ASSERT_EQ(files.size(), 2U);
  EXPECT_EQ(run_binary(*files.begin(), devices[1]), 42);
  EXPECT_EQ(run_binary(*files.rbegin(), devices[2]), 42);
}

TEST_F(Host, KeepsTheProgramsOrderOfDevices) {
  create(kernel_text);
  const cl_device_id backwards[] = {devices[2], devices[1], devices[0]};
  ASSERT_EQ(clBuildProgram(program, 3, backwards, "-DANSWER=5", nullptr, nullptr), CL_SUCCESS);
  ASSERT_TRUE(cldbg_save_binaries(program, (folder / "deep/er").c_str(), &error)) << error.message;
  ASSERT_EQ(saved().size(), 3U);
  const cl_device_id* device = devices;
  for (const auto& file : saved())
    EXPECT_EQ(run_binary(file, *device++), 5);
}

TEST_F(Host, SavesNothingForADeviceThatWasNotBuilt) {
  create(kernel_text);
  ASSERT_TRUE(cldbg_build_program(program, devices[1], "-DANSWER=7", nullptr, &error));
  cldbg_binaries* binaries = cldbg_binaries_create(program, &error);
  ASSERT_NE(binaries, nullptr) << error.message;
  for (size_t at = 0; at < binaries->count; ++at)
    EXPECT_EQ(binaries->items[at].bytes != nullptr, binaries->items[at].device == devices[1]);
  cldbg_binaries_destroy(binaries);

  ASSERT_TRUE(cldbg_save_binaries(program, (folder / "deep/er").c_str(), &error)) << error.message;
  ASSERT_EQ(saved().size(), 1U);
  EXPECT_EQ(run_binary(*saved().begin(), devices[1]), 7);
  EXPECT_FALSE(cldbg_save_binaries(program, (folder / "k.cl/below").c_str(), &error));
  EXPECT_TRUE(holds(error.message, "cannot create")) << error.message;
}

TEST_F(Host, RefusesToSaveAProgramThatWasNeverBuilt) {
  create(kernel_text);
  EXPECT_FALSE(cldbg_save_binaries(program, (folder / "out").c_str(), &error));
  EXPECT_TRUE(!fs::exists(folder / "out") || fs::is_empty(folder / "out"));
}

} // namespace
