// Saves an unmodified application's programs, and each launch as a file that "cldbg run" repeats.

#include "lib/layer/capture_log.hpp"
#include "lib/layer/captured_argument.hpp"
#include "lib/layer/replay_source.hpp"
#include "lib/support/error.hpp"

#include <algorithm>
#include <cstdio>
#include <set>

namespace cldbg::layer {
namespace {

struct Program {
  std::vector<Compilation> units; // None if a part of it came without source.
  std::optional<ReplaySource> replay;
  std::string obstacle; // Why there is no replay.
};

struct Kernel {
  std::vector<GivenArgument> arguments;
  bool uses_shared_memory = false;
};

// Records are replaced when a handle is used again, and so need no release.
struct Capture {
  CaptureSettings settings;
  std::recursive_mutex launching;
  std::mutex mutex; // For what follows. It is never held while waiting for the runtime.
  std::map<cl_program, Program> programs;
  std::map<cl_kernel, Kernel> kernels;
  std::map<std::string, std::uint64_t> launches_of;
  std::map<std::string, unsigned> last_folder;

  CaptureLog log() const { return CaptureLog(settings.folder); }
};

Capture& capture = immortal<Capture>();

void miss(const std::string& subject, const std::exception& cause) {
  try {
    capture.log().add({"missed", subject, cause.what()});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cldbg: %s is not captured: %s\n", subject.c_str(), failure.what());
  }
}

void reserve(std::uint64_t bytes) {
  if (!capture.log().reserve(bytes, capture.settings.max_bytes))
    throw Error("it would exceed --max-size, " + std::to_string(capture.settings.max_bytes) +
                " bytes");
}

// KIND/NUMBER, with a number that no process of the program has used.
fs::path new_folder(const std::string& kind) {
  const std::lock_guard lock(capture.mutex);
  fs::create_directories(capture.settings.folder / kind);
  for (;;) {
    char number[16];
    std::snprintf(number, sizeof number, "%04u", ++capture.last_folder[kind]);
    if (fs::create_directory(capture.settings.folder / kind / number))
      return fs::path(kind) / number;
  }
}

std::string source_of(cl_program program) {
  return ask_text(next.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
}

// Done at the build, while the headers are still there.
Program prepare_replay(std::vector<Compilation> units) {
  Program program{std::move(units)};
  try {
    if (program.units.empty())
      throw Error("its program has no source: it comes from a binary");
    program.replay = make_replay_source(program.units);
  } catch (const std::exception& failure) {
    program.obstacle = failure.what();
  }
  return program;
}

void save_program(cl_program handle, const std::vector<cl_device_id>& devices, const char* options,
                  bool is_built) {
  std::map<std::string, std::string> files = {{"options.txt", options ? options : ""}};
  if (std::string source = source_of(handle); !source.empty())
    files["source.cl"] = std::move(source);
  for (cl_device_id device : devices)
    files["build.log"] += own(cldbg_build_log(handle, device, nullptr));
  std::uint64_t bytes = 0;
  for (const auto& [name, content] : files)
    bytes += content.size();
  reserve(bytes);
  const fs::path name = new_folder("programs");
  const fs::path folder = capture.settings.folder / name;
  for (const auto& [file, content] : files)
    write_file(folder / file, content);
  capture.log().add({"program", name, std::to_string(bytes)});
  if (!is_built)
    return;
  bytes = 0;
  for (const auto size : ask_list<size_t>(next.clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES))
    bytes += size;
  reserve(bytes);
  if (cldbg_error error; !cldbg_save_binaries(handle, (folder / "binaries").c_str(), &error))
    throw Error(error.message);
}

enum class Product { nothing, object, executable };

void note_build(cl_program handle, std::vector<Compilation> units,
                const std::vector<cl_device_id>& devices, const char* options, Product product) {
  if (devices.empty())
    return;
  try {
    Program program = product == Product::executable ? prepare_replay(std::move(units))
                                                     : Program{std::move(units)};
    {
      const std::lock_guard lock(capture.mutex);
      capture.programs[handle] = std::move(program);
    }
    save_program(handle, devices, options, product != Product::nothing);
  } catch (const std::exception& failure) {
    miss("a program or its binaries", failure);
  }
}

std::vector<Compilation> units_of(cl_program program, const std::vector<cl_device_id>& devices,
                                  const char* options) {
  const std::string source = source_of(program);
  if (source.empty() || devices.empty())
    return {};
  return {{source, options ? options : "", {}, devices.front()}};
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                     const char* options, BuildCallback callback, void* data) {
  const cl_int code =
      next.clBuildProgram(program, count, devices, options, nullptr, callback ? nullptr : data);
  const auto all = devices_to_build(program, count, devices);
  if (has_compiled(code))
    note_build(program, units_of(program, all, options), all, options,
               code == CL_SUCCESS ? Product::executable : Product::nothing);
  return call_back(code, program, callback, data);
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** names, BuildCallback callback, void* data) {
  const cl_int code = next.clCompileProgram(program, count, devices, options, header_count, headers,
                                            names, nullptr, callback ? nullptr : data);
  if (!has_compiled(code))
    return code;
  const auto all = devices_to_build(program, count, devices);
  std::vector<Compilation> units = units_of(program, all, options);
  for (cl_uint at = 0; !units.empty() && at < header_count; ++at)
    units.front().headers.emplace(names[at], source_of(headers[at]));
  note_build(program, std::move(units), all, options,
             code == CL_SUCCESS ? Product::object : Product::nothing);
  return call_back(code, program, callback, data);
}

std::vector<Compilation> linked_units(cl_uint count, const cl_program* parts) {
  const std::lock_guard lock(capture.mutex);
  std::vector<Compilation> units;
  for (cl_uint at = 0; at < count; ++at) {
    const std::vector<Compilation>& more = capture.programs[parts[at]].units;
    if (more.empty())
      return {};
    units.insert(units.end(), more.begin(), more.end());
  }
  return units;
}

cl_program link_program(cl_context context, cl_uint count, const cl_device_id* devices,
                        const char* options, cl_uint part_count, const cl_program* parts,
                        BuildCallback callback, void* data, cl_int* result) {
  cl_int code = CL_SUCCESS;
  cl_program program = next.clLinkProgram(context, count, devices, options, part_count, parts,
                                          nullptr, callback ? nullptr : data, &code);
  if (result)
    *result = code;
  if (program) {
    note_build(program, linked_units(part_count, parts), devices_to_build(program, count, devices),
               options, code == CL_SUCCESS ? Product::executable : Product::nothing);
    call_back(code, program, callback, data);
  }
  return program;
}

cl_kernel remember(cl_kernel kernel, cl_kernel original = nullptr) {
  const std::lock_guard lock(capture.mutex);
  capture.kernels[kernel] = original ? capture.kernels[original] : Kernel{};
  return kernel;
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  cl_uint made = 0;
  const cl_int code = next.clCreateKernelsInProgram(program, room, kernels, count ? count : &made);
  for (cl_uint at = 0; code == CL_SUCCESS && kernels && at < (count ? *count : made); ++at)
    remember(kernels[at]);
  return code;
}

cl_int note_argument(cl_int code, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  if (code != CL_SUCCESS)
    return code;
  const std::lock_guard lock(capture.mutex);
  std::vector<GivenArgument>& arguments = capture.kernels[kernel].arguments;
  arguments.resize(std::max<std::size_t>(arguments.size(), index + 1));
  arguments[index] = {size};
  if (value)
    arguments[index].bytes.emplace(static_cast<const char*>(value), size);
  return code;
}

cl_int set_execution_info(cl_kernel kernel, cl_kernel_exec_info what, size_t size,
                          const void* value) {
  const cl_int code = next.clSetKernelExecInfo(kernel, what, size, value);
  const std::lock_guard lock(capture.mutex);
  capture.kernels[kernel].uses_shared_memory |= code == CL_SUCCESS;
  return code;
}

bool is_wanted(const std::string& kernel) {
  const CaptureSettings& settings = capture.settings;
  if (!settings.kernels.empty() && std::ranges::count(settings.kernels, kernel) == 0)
    return false;
  const std::lock_guard lock(capture.mutex);
  const std::uint64_t earlier = capture.launches_of[kernel]++;
  return earlier >= settings.skip && earlier - settings.skip < settings.count;
}

// It is complete but for the expected output before the kernel starts, as the kernel may crash.
class Recording {
public:
  Recording(cl_kernel handle, Launch launch) : launch_(std::move(launch)) {
    auto* owner = ask<cl_program>(next.clGetKernelInfo, handle, CL_KERNEL_PROGRAM);
    std::unique_lock lock(capture.mutex);
    const Program& program = capture.programs[owner];
    if (!program.replay)
      throw Error(program.obstacle.empty() ? "it is built into the device" : program.obstacle);
    source_ = *program.replay;
    const Kernel kernel = capture.kernels[handle];
    lock.unlock();
    const SourceFunction* signature = source_.info.find_function(launch_.kernel);
    if (!signature)
      throw Error("libclang does not find it in its program's source");
    if (kernel.uses_shared_memory)
      throw Error("it uses shared virtual memory");
    launch_.build = source_.build;
    arguments_ = describe_arguments(*signature, kernel.arguments);
    bytes_ = source_.text.size();
    for (const CapturedArgument& argument : arguments_)
      bytes_ += argument.bytes.size() + argument.size * (argument.may_change ? 2 : 1);
  }

  void save_input(cl_command_queue queue, cl_uint count, const cl_event* after) {
    reserve(bytes_);
    name_ = new_folder("launches");
    for (const CapturedArgument& argument : arguments_) {
      std::string value = argument.value;
      if (argument.memory)
        value += save(argument.name + ".before.bin", read_memory(argument, queue, count, after));
      else if (!argument.bytes.empty())
        value += save(argument.name + ".bin", argument.bytes);
      launch_.arguments.push_back({argument.name, value});
    }
    save(file_name(), with_launch(source_, launch_));
    capture.log().add({"launch", name_ / file_name(), std::to_string(bytes_)});
  }

  void save_output(cl_command_queue queue, cl_event launched) {
    for (const CapturedArgument& argument : arguments_)
      if (argument.memory && argument.may_change)
        launch_.expectations.push_back(
            {argument.name, argument.value + save(argument.name + ".after.bin",
                                                  read_memory(argument, queue, 1, &launched))});
    save(file_name(), with_launch(source_, launch_));
  }

  void discard() const {
    std::error_code ignored;
    if (!name_.empty())
      fs::remove_all(capture.settings.folder / name_, ignored);
  }

private:
  std::string file_name() const { return launch_.kernel + ".cl"; }

  std::string save(const std::string& file, const std::string& content) const {
    write_file(capture.settings.folder / name_ / file, content);
    return "@" + file;
  }

  Launch launch_;
  ReplaySource source_;
  std::vector<CapturedArgument> arguments_;
  std::uint64_t bytes_ = 0;
  fs::path name_;
};

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint count, const cl_event* after,
              cl_event* event) {
  const auto enqueue = [&](cl_event* made) {
    return next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count,
                                       after, made);
  };
  const auto sizes = [dimensions](const size_t* given) {
    return given ? Sizes(given, given + dimensions) : Sizes{};
  };
  const std::string name = ask_text(next.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  if (name.empty() || dimensions < 1 || dimensions > 3 || !global ||
      std::count(global, global + dimensions, 0) > 0 || !is_wanted(name))
    return enqueue(event);

  std::unique_lock one_at_a_time(capture.launching, std::defer_lock);
  std::optional<Recording> recording;
  try {
    flush_queues_of(count, after);
    if (!becomes_safe_to_wait(queue))
      throw Error("waiting for it might never end: a user event or an event callback is pending");
    one_at_a_time.lock();
    recording.emplace(kernel, Launch{name, sizes(global), sizes(local), sizes(offset)});
    recording->save_input(queue, count, after);
  } catch (const std::exception& failure) {
    if (recording)
      recording->discard();
    miss(name, failure);
    return enqueue(event);
  }

  cl_event own_event = nullptr;
  const cl_int code = enqueue(event ? event : &own_event);
  try {
    // A launch that the runtime refuses stays, as a reproducer of that.
    if (code == CL_SUCCESS)
      recording->save_output(queue, event ? *event : own_event);
  } catch (const std::exception& failure) {
    miss("the output of " + name, failure);
  }
  if (own_event)
    next.clReleaseEvent(own_event);
  return code;
}

} // namespace

void install(cl_icd_dispatch& table) {
  try {
    const char* settings = std::getenv(CaptureSettings::variable);
    capture.settings = CaptureSettings::decode(settings ? settings : "");
    capture.log().add({"loaded", "", ""});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cldbg: nothing is captured: %s\n", failure.what());
    return;
  }
  table.clBuildProgram = build_program;
  table.clCompileProgram = compile_program;
  table.clLinkProgram = link_program;
  table.clCreateKernel = [](cl_program program, const char* name, cl_int* code) {
    return remember(next.clCreateKernel(program, name, code));
  };
  table.clCloneKernel = [](cl_kernel original, cl_int* code) {
    return remember(next.clCloneKernel(original, code), original);
  };
  table.clCreateKernelsInProgram = create_kernels;
  table.clSetKernelArg = [](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    return note_argument(next.clSetKernelArg(kernel, index, size, value), kernel, index, size,
                         value);
  };
  table.clSetKernelArgSVMPointer = [](cl_kernel kernel, cl_uint index, const void* value) {
    return note_argument(next.clSetKernelArgSVMPointer(kernel, index, value), kernel, index, 0,
                         nullptr);
  };
  table.clSetKernelExecInfo = set_execution_info;
  table.clEnqueueNDRangeKernel = launch;
}

} // namespace cldbg::layer
