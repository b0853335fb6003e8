/* Uses every name of both headers: host KERNEL.cl */
#include <cl_util.h>
#include <cldbg_host.h>
#include <string.h>

#define REQUIRE(condition) CHK_ERR(#condition, (condition) ? CL_SUCCESS : CL_INVALID_VALUE)

static void check_profiles(cl_device_id device) {
  size_t count = 0;
  const cldbg_profile* profiles = cldbg_profiles(&count);
  REQUIRE(strcmp(profiles[count - 1].name, "unknown") == 0)
  const cldbg_profile* profile = cldbg_device_profile(device);
  char* platform =
      cldbg_platform_string(cldbg_device_platform(device, NULL), CL_PLATFORM_NAME, NULL);
  REQUIRE(strstr(platform, profile->platform_name))
  REQUIRE(profile->debug_options && profile->serial_environment && profile->kernel_objects)
  printf("%s %s: on the host %d, compiles at launch %d\n", profile->name,
         cldbg_runtime_version(device, NULL), profile->runs_on_host, profile->compiles_at_launch);
}

static void check_files(const char* path) {
  size_t size = 0, other_size = 0;
  cldbg_error error;
  char* text = cldbg_read_file(path, &size, &error);
  REQUIRE(text && size < CLDBG_MAX_FILE_BYTES)
  REQUIRE(strcmp(read_file(path, &other_size), text) == 0 && size == other_size)
  REQUIRE(!cldbg_read_file("absent", NULL, &error) && error.code && strstr(error.message, "absent"))
  REQUIRE(strstr(cldbg_name_source("named.cl", text, NULL), "named.cl"))
  REQUIRE(strstr(cldbg_options_with_digest(text, "-DKEPT", NULL), "-DKEPT"))
  REQUIRE(strcmp(cldbg_plain_folder("/usr", NULL), "/usr") == 0)
}

static cl_program build(cl_device_id device, const char* path) {
  cl_int code;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
  CHK_ERR("clCreateContext", code);
  cl_program program = cldbg_create_program(context, path, NULL);
  const unsigned flags = CLDBG_BUILD_DEBUG | CLDBG_BUILD_WERROR | CLDBG_BUILD_EXTENSIONS;
  char* options = cldbg_build_options(device, flags, "-DEXTRA", NULL);
  REQUIRE(strstr(options, "-cl-opt-disable") && strstr(options, "-DEXTRA"))
  REQUIRE(cldbg_build_program(program, device, options, ".", NULL))
  REQUIRE(cldbg_build_log(program, device, NULL))
  return program;
}

int main(int count, char** words) {
  REQUIRE(count == 2)
  cldbg_serialize_work_items();
  cldbg_device_choice choice = {NULL, NULL, 0};
  REQUIRE(cldbg_choice_from_environment(&choice, NULL))
  choice.platform = choice.device = "0";
  choice.type = CL_DEVICE_TYPE_CPU;
  cl_device_id device = cldbg_choose_device(&choice, NULL);
  REQUIRE(device && cldbg_device_string(device, CL_DEVICE_NAME, NULL))
  REQUIRE(!cldbg_device_has_extension(device, "cl_khr"))
  REQUIRE(strcmp(cldbg_error_name(CL_INVALID_VALUE), get_clerror_string(CL_INVALID_VALUE)) == 0)
  print_clinfo();
  check_profiles(device);
  check_files(words[1]);

  cl_program program = build(device, words[1]);
  cldbg_binaries* binaries = cldbg_binaries_create(program, NULL);
  const cldbg_binary* first = &binaries->items[0];
  REQUIRE(binaries->count == 1 && first->device == device && first->bytes && first->size > 0)
  cldbg_binaries_destroy(binaries);
  REQUIRE(cldbg_save_binaries(program, "binaries", NULL))
  save_program_binaries(program);
  CHK(clReleaseProgram(program));
  puts("every name works");
  return 0;
}
