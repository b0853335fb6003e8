// Saves each build, and prepares the source with which its launches can be repeated.

#include "lib/base/support/error.hpp"
#include "lib/observe/layer/binaries.hpp"
#include "lib/observe/layer/calls.hpp"
#include "lib/observe/layer/capture_layer.hpp"
#include "lib/observe/layer/saved_capture.hpp"
#include "lib/opencl/source/compiler.hpp"

namespace cldbg::layer {
namespace {

using Devices = std::vector<cl_device_id>;

constexpr const char* no_source =
    "its program comes from a binary; if that is from the program's own cache, empty the cache "
    "or add --refuse-binaries";

struct ProgramRecord {
  bool is_from_binary = false; // It may still tell a source, but not the options that went with it.
  bool is_specialised = false;
  bool has_launched = false;
  std::vector<Compilation> units; // None if a part of it came without source.
  std::shared_ptr<const ReplaySource> replay;
  std::string obstacle = "it is built into the device"; // Why there is no replay.
};

// Records are replaced when a handle is used again, and so need no release.
struct Programs {
  std::mutex mutex; // It is never held while waiting for the runtime.
  std::map<cl_program, ProgramRecord> by_handle;
};

Programs& programs = immortal<Programs>();
KnownBinaries<ReplaySource>& known_binaries = immortal<KnownBinaries<ReplaySource>>();

ProgramRecord find(cl_program handle) {
  const std::lock_guard lock(programs.mutex);
  return programs.by_handle[handle];
}

cl_program store(cl_program handle, ProgramRecord program = {}) {
  const std::lock_guard lock(programs.mutex);
  programs.by_handle[handle] = std::move(program);
  return handle;
}

std::string spirv_of(cl_program program) {
  const std::vector<char> bytes = ask_list<char>(next.clGetProgramInfo, program, CL_PROGRAM_IL);
  return {bytes.begin(), bytes.end()};
}

ReplaySource make_replay(cl_program handle, const ProgramRecord& program, cl_device_id device,
                         const std::string& options) {
  if (!program.units.empty()) {
    auto* context = ask<cl_context>(next.clGetProgramInfo, handle, CL_PROGRAM_CONTEXT);
    return replay_from_source(
        program.units, device_compiler(next, context, device),
        capture_settings().task == CaptureSettings::Task::save ? Lines::own : Lines::users);
  }
  if (program.is_specialised)
    throw Error("its program has specialisation constants");
  if (const std::string module = spirv_of(handle); !module.empty())
    return replay_from_spirv(module, options);
  throw Error(program.is_from_binary ? no_source : "a part of its program has no source");
}

// Done at the build, while the headers are still there.
void prepare_replay(cl_program handle, ProgramRecord& program, cl_device_id device,
                    const std::string& options) {
  if (program.is_from_binary && program.replay)
    return;
  try {
    program.replay = std::make_shared<ReplaySource>(make_replay(handle, program, device, options));
  } catch (const std::exception& failure) {
    program.replay = nullptr;
    program.obstacle = failure.what();
  }
}

void save_program(cl_program handle, const Devices& devices, const std::string& options,
                  bool is_built) {
  std::map<std::string, std::string> files = {{"options.txt", options}};
  if (std::string source = source_of(handle); !source.empty())
    files["source.cl"] = std::move(source);
  if (std::string module = spirv_of(handle); !module.empty())
    files["module.spv"] = std::move(module);
  for (cl_device_id device : devices)
    files["build.log"] += own(cldbg_build_log(handle, device, nullptr));
  std::uint64_t bytes = 0;
  for (const auto& [name, content] : files)
    bytes += content.size();
  reserve(bytes);
  const fs::path folder = new_program_folder();
  for (const auto& [file, content] : files)
    write_file(folder / file, content);
  CaptureLog(capture_settings().folder)
      .add({"program", "programs" / folder.filename(), std::to_string(bytes)});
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

void note_build(cl_program handle, std::vector<Compilation> units, const Devices& devices,
                const std::string& options, Product product) {
  if (devices.empty())
    return;
  try {
    ProgramRecord program = find(handle);
    program.units = std::move(units);
    program.has_launched = false;
    if (product == Product::executable)
      prepare_replay(handle, program, devices.front(), options);
    store(handle, std::move(program));
    if (capture_settings().task == CaptureSettings::Task::save)
      save_program(handle, devices, options, product != Product::nothing);
  } catch (const std::exception& failure) {
    miss(missed_program, failure);
  }
}

std::vector<Compilation> units_of(cl_program program, const std::string& options,
                                  std::map<std::string, std::string> headers = {}) {
  const std::string source = source_of(program);
  if (source.empty() || find(program).is_from_binary)
    return {};
  return {{source, options, std::move(headers)}};
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                     const char* options, BuildCallback callback, void* data) {
  const cl_int code =
      next.clBuildProgram(program, count, devices, options, nullptr, callback ? nullptr : data);
  const std::string words = options ? options : "";
  if (has_compiled(code))
    note_build(program, units_of(program, words), devices_to_build(program, count, devices), words,
               code == CL_SUCCESS ? Product::executable : Product::nothing);
  return call_back(code, program, callback, data);
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** names, BuildCallback callback, void* data) {
  const cl_int code = next.clCompileProgram(program, count, devices, options, header_count, headers,
                                            names, nullptr, callback ? nullptr : data);
  const std::string words = options ? options : "";
  if (has_compiled(code))
    note_build(program, units_of(program, words, sources_of(header_count, headers, names)),
               devices_to_build(program, count, devices), words,
               code == CL_SUCCESS ? Product::object : Product::nothing);
  return call_back(code, program, callback, data);
}

std::vector<Compilation> linked_units(cl_uint count, const cl_program* parts) {
  std::vector<Compilation> units;
  for (cl_uint at = 0; at < count; ++at) {
    const std::vector<Compilation> more = find(parts[at]).units;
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
  cl_program program = store(next.clLinkProgram(context, count, devices, options, part_count, parts,
                                                nullptr, callback ? nullptr : data, &code));
  if (result)
    *result = code;
  if (program) {
    note_build(program, linked_units(part_count, parts), devices_to_build(program, count, devices),
               options ? options : "", code == CL_SUCCESS ? Product::executable : Product::nothing);
    call_back(code, program, callback, data);
  }
  return program;
}

cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                              const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                              cl_int* code) {
  const auto replay = known_binaries.find(count, sizes, binaries);
  if (!replay && refuses_binaries())
    return refuse_binaries(count, statuses, code);
  return store(
      next.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, code),
      {.is_from_binary = true, .replay = replay});
}

cl_int get_program_info(cl_program program, cl_uint what, size_t size, void* value,
                        size_t* needed) {
  const cl_int code = next.clGetProgramInfo(program, what, size, value, needed);
  if (code == CL_SUCCESS && what == CL_PROGRAM_BINARIES && value)
    known_binaries.add(program, value, find(program).replay);
  return code;
}

cl_int specialise(cl_program program, cl_uint constant, size_t size, const void* value) {
  const cl_int code = next.clSetProgramSpecializationConstant(program, constant, size, value);
  const std::lock_guard lock(programs.mutex);
  programs.by_handle[program].is_specialised |= code == CL_SUCCESS;
  return code;
}

} // namespace

std::shared_ptr<const ReplaySource> replay_source_of(cl_program handle) {
  const std::lock_guard lock(programs.mutex);
  const ProgramRecord& program = programs.by_handle[handle];
  if (!program.replay)
    throw Error(program.obstacle);
  if (program.has_launched && program.replay->info.has_writable_globals)
    throw Error("an earlier launch may have changed its program's __global variables");
  return program.replay;
}

std::string name_in_source(cl_kernel kernel) {
  const std::string name = name_of(kernel);
  if (!name.starts_with('_'))
    return name;
  cl_program handle = program_of(kernel);
  const std::lock_guard lock(programs.mutex);
  const auto& source = programs.by_handle[handle].replay;
  const SourceFunction* declared = source ? source->info.find_function(name) : nullptr;
  return declared ? declared->name : name;
}

std::vector<ParameterUse> parameter_uses(cl_kernel kernel) {
  const std::string name = name_of(kernel);
  cl_program handle = program_of(kernel);
  const std::lock_guard lock(programs.mutex);
  const auto& source = programs.by_handle[handle].replay;
  std::vector<ParameterUse> uses;
  if (const SourceFunction* signature = source ? source->info.find_function(name) : nullptr)
    for (const SourceParameter& parameter : signature->parameters)
      uses.push_back({parameter.name, may_write(parameter) ? ParameterUse::Access::may_write
                                                           : ParameterUse::Access::reads});
  return uses;
}

void note_launch_in(cl_program handle) {
  const std::lock_guard lock(programs.mutex);
  programs.by_handle[handle].has_launched = true;
}

void install_capture_programs(cl_icd_dispatch& table) {
  table.clCreateProgramWithSource = [](cl_context context, cl_uint count, const char** pieces,
                                       const size_t* lengths, cl_int* code) {
    return store(next.clCreateProgramWithSource(context, count, pieces, lengths, code));
  };
  table.clCreateProgramWithIL = [](cl_context context, const void* module, size_t size,
                                   cl_int* code) {
    return store(next.clCreateProgramWithIL(context, module, size, code));
  };
  table.clCreateProgramWithBuiltInKernels = [](cl_context context, cl_uint count,
                                               const cl_device_id* devices, const char* names,
                                               cl_int* code) {
    return store(next.clCreateProgramWithBuiltInKernels(context, count, devices, names, code));
  };
  table.clCreateProgramWithBinary = create_with_binary;
  table.clSetProgramSpecializationConstant = specialise;
  table.clBuildProgram = build_program;
  table.clCompileProgram = compile_program;
  table.clLinkProgram = link_program;
  table.clGetProgramInfo = get_program_info;
}

} // namespace cldbg::layer
