// Builds each program of an unmodified application for debugging, and tells the GDB extension.

#include "lib/layer/inspector.hpp"
#include "lib/layer/source_text.hpp"
#include "lib/process/descriptor.hpp"
#include "lib/source/line_directive.hpp"
#include "lib/support/error.hpp"
#include "lib/support/text.hpp"
#include "lib/toolchains/missing_symbols.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <sys/mman.h>

extern "C" {
// A word that says what kind of message it is, a newline, and the rest.
[[gnu::visibility("default")]] const char* volatile cldbg_message;
// lib/gdb/cldbg_gdb/session.py has a breakpoint here.
[[gnu::visibility("default"), gnu::noinline]] void cldbg_tell_debugger() {
  asm volatile("" ::: "memory");
}
}

namespace cldbg::layer {
namespace {

// Room for __cldbg_state of lib/gdb/markers.cl. Only the pages that are used cost memory.
constexpr std::size_t state_bytes = std::size_t{72} << 20;

void tell(const std::string& kind, const std::string& text) {
  static std::mutex one_at_a_time;
  const std::string message = kind + "\n" + text;
  const std::lock_guard lock(one_at_a_time);
  cldbg_message = message.c_str();
  cldbg_tell_debugger();
}

// Markers depend on the build options, which come after the source. So the runtime is given an
// #include of a file in memory, whose text is settled at each build.
struct Program {
  std::string source; // As the application gave it.
  std::string named;
  std::string options;
  Descriptor file{memfd_create("cldbg-program", MFD_CLOEXEC)};
  long references = 1;

  bool show_compiler(const std::string& text) const {
    return ftruncate(file.number(), 0) == 0 &&
           pwrite(file.number(), text.data(), text.size(), 0) == static_cast<ssize_t>(text.size());
  }
};

struct Programs {
  std::mutex mutex;
  std::map<cl_program, std::shared_ptr<Program>> by_handle;
};

std::shared_ptr<Program> find(cl_program handle) {
  auto& [mutex, by_handle] = immortal<Programs>();
  const std::lock_guard lock(mutex);
  const auto found = by_handle.find(handle);
  return found == by_handle.end() ? nullptr : found->second;
}

fs::path folder_of_copies() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (cache && *cache)
    return fs::absolute(cache) / "cldbg/sources";
  if (!home || !*home)
    throw Error("neither XDG_CACHE_HOME nor HOME is set");
  return fs::absolute(home) / ".cache/cldbg/sources";
}

std::string give_name(const std::string& source) {
  static std::atomic<unsigned> count;
  const std::string text = normalize_text(source);
  const std::string name = "program-" + std::to_string(++count) + ".cl";
  try {
    const fs::path copy =
        folder_of_copies() / std::to_string(std::hash<std::string>{}(text)) / name;
    const NamedSource named = name_source(text, candidate_files(), copy);
    if (!named.saved.empty()) {
      fs::create_directories(copy.parent_path());
      if (!fs::exists(copy)) // gdb warns of a source that is newer than its code.
        write_file(copy, named.saved);
      tell("note", "source that matches no file of yours is saved as " + copy.string());
    }
    return named.text;
  } catch (const std::exception& failure) {
    tell("note", "cannot save the source of " + name + " for gdb to list: " + failure.what());
    return line_directive(name, 1) + text + "\n";
  }
}

cl_program create_program(cl_context context, cl_uint count, const char** pieces,
                          const size_t* lengths, cl_int* code) {
  const auto program = std::make_shared<Program>();
  if (count == 0 || !pieces || std::count(pieces, pieces + count, nullptr) > 0)
    return next.clCreateProgramWithSource(context, count, pieces, lengths, code);
  program->source = join_pieces(count, pieces, lengths);
  program->named = give_name(program->source);
  if (!program->show_compiler(program->named)) {
    tell("note", std::string("a program is built without markers: ") + std::strerror(errno));
    const char* named = program->named.c_str();
    return next.clCreateProgramWithSource(context, 1, &named, nullptr, code);
  }
  const std::string include =
      "#include \"/proc/self/fd/" + std::to_string(program->file.number()) + "\"\n";
  const char* text = include.c_str();
  cl_program handle = next.clCreateProgramWithSource(context, 1, &text, nullptr, code);
  auto& [mutex, by_handle] = immortal<Programs>();
  const std::lock_guard lock(mutex);
  if (handle)
    by_handle[handle] = program;
  return handle;
}

void count_reference(cl_program handle, long change) {
  auto& [mutex, by_handle] = immortal<Programs>();
  const std::lock_guard lock(mutex);
  const auto found = by_handle.find(handle);
  if (found != by_handle.end() && (found->second->references += change) == 0)
    by_handle.erase(found);
}

cl_int retain_program(cl_program handle) {
  count_reference(handle, 1);
  return next.clRetainProgram(handle);
}

cl_int release_program(cl_program handle) {
  count_reference(handle, -1);
  return next.clReleaseProgram(handle);
}

bool gdb_can_stop_in(cl_device_id device) {
  return (ask<cl_device_type>(next.clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) &&
         cldbg_device_profile(device)->runs_on_host;
}

using Compile = std::function<cl_int(const char* options)>;

// The application sees its own faults in its own text, and never a failure that markers caused.
cl_int compile_with_markers(Program& program, const Compilation& compilation,
                            const Compile& compile) {
  const auto compile_text = [&](const std::string& text) {
    const std::string options =
        own(cldbg_options_with_digest(text.c_str(), compilation.options.c_str(), nullptr));
    return program.show_compiler(text) ? compile(options.c_str()) : CL_OUT_OF_HOST_MEMORY;
  };
  std::string cause;
  try {
    const Inspection marked = inspect("--mark", compilation);
    const std::size_t end_of_index = marked.output.find('\n');
    if (end_of_index == std::string::npos)
      throw Error("cldbg-inspect gave no answer");
    if (marked.saw_errors)
      if (const cl_int code = compile_text(program.named); code != CL_SUCCESS)
        return code;
    // Before the build, in which Intel's runtime already loads the code.
    tell("program", marked.output.substr(0, end_of_index));
    if (compile_text(marked.output.substr(end_of_index + 1)) == CL_SUCCESS)
      return CL_SUCCESS;
    tell("withdrawn", marked.output.substr(0, end_of_index));
    cause = "it does not build with them";
  } catch (const std::exception& failure) {
    cause = failure.what();
  }
  const cl_int code = compile_text(program.named);
  if (code == CL_SUCCESS)
    tell("note", "a program is built without markers, so its work-items are unknown: " + cause);
  return code;
}

cl_int compile_for_debugging(cl_program handle, const std::vector<cl_device_id>& devices,
                             const char* options, std::map<std::string, std::string> headers,
                             const Compile& compile) {
  const auto program = find(handle);
  if (program)
    program->options = options ? options : "";
  const auto other = std::ranges::find_if_not(devices, gdb_can_stop_in);
  if (other != devices.end())
    tell("note", "gdb cannot stop in kernels on " +
                     own(cldbg_device_string(*other, CL_DEVICE_NAME, nullptr)) +
                     "; --runtime chooses a runtime for the CPU");
  if (devices.empty() || other != devices.end()) {
    if (program)
      program->show_compiler(program->named);
    return compile(options);
  }
  cl_device_id device = devices.front();
  tell("runtime", std::string(cldbg_device_profile(device)->name) + " " +
                      own(cldbg_runtime_version(device, nullptr)));
  supply_missing_symbols(device);
  if (!program) {
    tell("note", "a program comes from a binary: only its own debug information can serve");
    return compile(options);
  }
  const std::string all = own(cldbg_build_options(device, CLDBG_BUILD_DEBUG, options, nullptr));
  return compile_with_markers(*program, {program->named, all, std::move(headers), device}, compile);
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                     const char* options, BuildCallback callback, void* data) {
  const auto build = [&](const char* all) {
    return next.clBuildProgram(program, count, devices, all, nullptr, callback ? nullptr : data);
  };
  return call_back(
      compile_for_debugging(program, devices_to_build(program, count, devices), options, {}, build),
      program, callback, data);
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** names, BuildCallback callback, void* data) {
  std::map<std::string, std::string> texts;
  for (cl_uint at = 0; headers && names && at < header_count; ++at)
    if (const auto header = find(headers[at]); header && names[at])
      texts.emplace(names[at], header->named);
  const auto compile = [&](const char* all) {
    return next.clCompileProgram(program, count, devices, all, header_count, headers, names,
                                 nullptr, callback ? nullptr : data);
  };
  return call_back(compile_for_debugging(program, devices_to_build(program, count, devices),
                                         options, std::move(texts), compile),
                   program, callback, data);
}

cl_int answer(const std::string& text, size_t size, void* value, size_t* needed) {
  if (value && size <= text.size())
    return CL_INVALID_VALUE;
  if (value)
    std::memcpy(value, text.c_str(), text.size() + 1);
  if (needed)
    *needed = text.size() + 1;
  return CL_SUCCESS;
}

cl_int get_program_info(cl_program handle, cl_uint what, size_t size, void* value, size_t* needed) {
  const auto program = what == CL_PROGRAM_SOURCE ? find(handle) : nullptr;
  return program ? answer(program->source, size, value, needed)
                 : next.clGetProgramInfo(handle, what, size, value, needed);
}

cl_int get_build_info(cl_program handle, cl_device_id device, cl_uint what, size_t size,
                      void* value, size_t* needed) {
  const auto program = what == CL_PROGRAM_BUILD_OPTIONS ? find(handle) : nullptr;
  return program ? answer(program->options, size, value, needed)
                 : next.clGetProgramBuildInfo(handle, device, what, size, value, needed);
}

// The markers know one current work-item, so two launches must not run at once.
cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint count, const cl_event* after,
              cl_event* event) {
  static std::recursive_mutex one_at_a_time;
  std::unique_lock lock(one_at_a_time, std::defer_lock);
  if (!waiting_may_deadlock())
    lock.lock();
  const cl_int code = next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                  count, after, event);
  if (code == CL_SUCCESS && lock && !waiting_may_deadlock()) {
    flush_queues_of(count, after);
    next.clFinish(queue);
  }
  return code;
}

void run_work_items_in_order() {
  std::size_t count = 0;
  const cldbg_profile* profiles = cldbg_profiles(&count);
  for (std::size_t at = 0; at < count; ++at)
    for (const std::string& setting : split_options(profiles[at].serial_environment))
      unsetenv(setting.substr(0, setting.find('=')).c_str());
  cldbg_serialize_work_items();
}

} // namespace

void install(cl_icd_dispatch& table) {
  run_work_items_in_order();
  table.clCreateProgramWithSource = create_program;
  table.clRetainProgram = retain_program;
  table.clReleaseProgram = release_program;
  table.clBuildProgram = build_program;
  table.clCompileProgram = compile_program;
  table.clGetProgramInfo = get_program_info;
  table.clGetProgramBuildInfo = get_build_info;
  table.clEnqueueNDRangeKernel = launch;
  void* state = mmap(nullptr, state_bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  const auto address = reinterpret_cast<std::uintptr_t>(state);
  tell("loaded",
       std::to_string(address) + " " + std::to_string(state == MAP_FAILED ? 0 : state_bytes));
}

} // namespace cldbg::layer
