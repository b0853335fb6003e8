// Builds the copy with markers of each program, after the application's own build has succeeded.

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/debug/shadow/shadow.hpp"
#include "lib/observe/layer/binaries.hpp"
#include "lib/observe/layer/debug_layer.hpp"
#include "lib/observe/layer/registry.hpp"
#include "lib/observe/layer/source_text.hpp"
#include "lib/opencl/source/compiler.hpp"
#include "lib/opencl/toolchains/missing_symbols.hpp"

#include <algorithm>
#include <functional>
#include <span>

namespace cldbg::layer {
namespace {

using Devices = std::vector<cl_device_id>;
using Copy = std::shared_ptr<_cl_program>;

constexpr const char* binary_note =
    "a program comes from a binary: only its own debug information can serve";

// What a copy is built from.
struct CopySource {
  std::string text; // Empty if the copy was linked.
  std::string options;
  ProgramSource original;
};

struct ProgramRecord {
  Copy copy;
  std::shared_ptr<const CopySource> source; // Null if it is from an unknown binary.
  bool is_from_binary = false; // It may still tell a source, but not the options that went with it.
};

Registry<cl_program, ProgramRecord>& programs = immortal<Registry<cl_program, ProgramRecord>>();
KnownBinaries<CopySource>& known_binaries = immortal<KnownBinaries<CopySource>>();

bool gdb_can_stop_in(cl_device_id device) {
  return (ask<cl_device_type>(next.clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) &&
         cldbg_device_profile(device)->runs_on_host;
}

// One copy must serve every device that the program is built for.
bool can_have_copy(cl_program program, const Devices& devices) {
  if (const auto other = std::ranges::find_if_not(devices, gdb_can_stop_in);
      other != devices.end()) {
    tell("unmarked", "gdb cannot stop in kernels on " +
                         own(cldbg_device_string(*other, CL_DEVICE_NAME, nullptr)) +
                         "; --runtime chooses a runtime for the CPU");
    return false;
  }
  for (cl_device_id device : devices_to_build(program, 0, nullptr)) {
    const auto type = ask<cl_program_binary_type>(next.clGetProgramBuildInfo, program, device,
                                                  CL_PROGRAM_BINARY_TYPE);
    if (type != CL_PROGRAM_BINARY_TYPE_NONE && std::ranges::count(devices, device) == 0) {
      tell("unmarked", "a program runs without markers, as it is built for its devices one by one");
      return false;
    }
  }
  return !devices.empty();
}

// The application's call of clBuildProgram or clCompileProgram, to be repeated for a copy.
struct BuildCall {
  cl_program program;
  Devices devices;
  std::function<cl_int(cl_program, const char* options)> repeat;

  cl_context context() const {
    return ask<cl_context>(next.clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
  }

  // Throws Error with the compiler's first error.
  ProgramRecord build(CopySource source) const {
    const char* text = source.text.c_str();
    cl_int code = CL_SUCCESS;
    cl_program created = next.clCreateProgramWithSource(context(), 1, &text, nullptr, &code);
    if (!created)
      throw Error("clCreateProgramWithSource gives error " + std::to_string(code));
    const Copy copy(created, next.clReleaseProgram);
    const std::string options =
        own(cldbg_options_with_digest(text, source.options.c_str(), nullptr));
    if (repeat(created, options.c_str()) != CL_SUCCESS)
      throw Error(first_error(own(cldbg_build_log(created, devices.front(), nullptr))));
    return {copy, std::make_shared<const CopySource>(std::move(source))};
  }
};

void announce_landing(const char* reason, shadow::Address address) {
  tell("landing", std::string(reason) + " " + std::to_string(address));
}

ProgramRecord build_with_markers(const BuildCall& call, const Compilation& compilation,
                                 const std::string& options) {
  const Compiler compiler = device_compiler(next, call.context(), call.devices.front());
  const SourceView marked = view_source(compilation, compiler, {"markers"});
  const ProgramSource original = {{compilation}, marked.info.variable_bytes};
  const std::size_t line_end = marked.index.find('\n');
  const std::string index = marked.index.substr(line_end + 1);
  const shadow::LoadedProgram& loaded = shadow::load_program(index);
  shadow::start_shadow(loaded, announce_landing);
  const std::string description = loaded.description() + "\n" + marked.index.substr(0, line_end);
  const std::string conditions = tell("program", shadow::describe_state() + "\n" + description);
  try {
    if (!conditions.empty()) {
      const SourceView tested = view_source(compilation, compiler, {"conditions", conditions});
      tell("conditions", tested.index);
      return call.build({loaded.prefix() + tested.text, options, original});
    }
  } catch (const Error& failure) {
    tell("conditions", conditions + "\n" + failure.what());
  }
  try {
    return call.build({loaded.prefix() + marked.text, options, original});
  } catch (const Error& failure) {
    tell("withdrawn", description);
    throw Error(std::string("it does not build with them: ") + failure.what());
  }
}

ProgramRecord build_copy(const BuildCall& call, Compilation compilation) {
  // The application has had the warnings from its own build.
  const std::string extra = compilation.options + " -w -cl-kernel-arg-info";
  const std::string options =
      own(cldbg_build_options(call.devices.front(), CLDBG_BUILD_DEBUG, extra.c_str(), nullptr));
  const NamedSource named =
      give_names(compilation, [](const std::string& note) { tell("note", note); });
  try {
    return build_with_markers(call, compilation, options);
  } catch (const std::exception& failure) {
    tell("unmarked",
         std::string("a program is built without markers, so its work-items are unknown: ") +
             failure.what());
    return call.build({with_line_directives(named, compilation.options), options, {{compilation}}});
  }
}

void add_copy(const BuildCall& call, const char* options,
              std::map<std::string, std::string> headers = {}) {
  ProgramRecord program = programs.find(call.program);
  program.copy = nullptr;
  programs.replace(call.program, program);
  if (!can_have_copy(call.program, call.devices))
    return;
  cl_device_id device = call.devices.front();
  supply_missing_symbols(device);
  tell("runtime", std::string(cldbg_device_profile(device)->name) + " " +
                      own(cldbg_runtime_version(device, nullptr)));
  try {
    if (const std::string text = source_of(call.program); !text.empty() && !program.is_from_binary)
      program = build_copy(call, {text, options ? options : "", std::move(headers)});
    else if (program.source)
      program.copy = call.build(*program.source).copy;
    else
      tell("binary", binary_note);
    programs.replace(call.program, program);
  } catch (const std::exception& failure) {
    tell("unmarked",
         std::string("a program runs as it is, without debug options: ") + failure.what());
  }
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                     const char* options, BuildCallback callback, void* data) {
  const auto build = [&](cl_program subject, const char* all) {
    return next.clBuildProgram(subject, count, devices, all, nullptr, callback ? nullptr : data);
  };
  const cl_int code = build(program, options);
  if (code == CL_SUCCESS)
    add_copy({program, devices_to_build(program, count, devices), build}, options);
  return call_back(code, program, callback, data);
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** names, BuildCallback callback, void* data) {
  const auto compile = [&](cl_program subject, const char* all) {
    return next.clCompileProgram(subject, count, devices, all, header_count, headers, names,
                                 nullptr, callback ? nullptr : data);
  };
  const cl_int code = compile(program, options);
  if (code == CL_SUCCESS)
    add_copy({program, devices_to_build(program, count, devices), compile}, options,
             sources_of(header_count, headers, names));
  return call_back(code, program, callback, data);
}

// Null if it does not link.
Copy link_copies(cl_program program, const Devices& devices, const char* options,
                 const std::vector<cl_program>& copies) {
  auto* context = ask<cl_context>(next.clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
  // PoCL 7 optimises the markers away unless the link has the debug options too. They are not
  // linker options by the specification, and Intel's runtime refuses them.
  const std::string with_debug_options =
      own(cldbg_build_options(devices.front(), CLDBG_BUILD_DEBUG, options, nullptr));
  for (const char* tried : {with_debug_options.c_str(), options}) {
    cl_int code = CL_SUCCESS;
    cl_program linked = next.clLinkProgram(context, devices.size(), devices.data(), tried,
                                           copies.size(), copies.data(), nullptr, nullptr, &code);
    if (linked && code == CL_SUCCESS)
      return {linked, next.clReleaseProgram};
    if (linked)
      next.clReleaseProgram(linked);
  }
  tell("unmarked", "a program runs without markers, as it does not link with them");
  return nullptr;
}

std::shared_ptr<const CopySource> linked_source(std::span<const cl_program> parts) {
  ProgramSource whole;
  for (cl_program part : parts) {
    const auto source = sources_behind(part);
    if (!source)
      return nullptr;
    whole.units.insert(whole.units.end(), source->units.begin(), source->units.end());
    whole.variable_bytes += source->variable_bytes;
  }
  return std::make_shared<const CopySource>(CopySource{.original = std::move(whole)});
}

cl_program link_program(cl_context context, cl_uint count, const cl_device_id* devices,
                        const char* options, cl_uint part_count, const cl_program* parts,
                        BuildCallback callback, void* data, cl_int* result) {
  cl_int code = CL_SUCCESS;
  cl_program program =
      programs.add(next.clLinkProgram(context, count, devices, options, part_count, parts, nullptr,
                                      callback ? nullptr : data, &code));
  if (result)
    *result = code;
  if (!program)
    return program;
  std::vector<cl_program> copies(parts, parts + part_count);
  for (cl_program& part : copies)
    if (const Copy copy = copy_of(part))
      part = copy.get();
    else if (programs.find(part).is_from_binary)
      tell("binary", binary_note);
  if (code == CL_SUCCESS && !std::equal(copies.begin(), copies.end(), parts))
    programs.replace(
        program, {link_copies(program, devices_to_build(program, count, devices), options, copies),
                  linked_source({parts, part_count})});
  call_back(code, program, callback, data);
  return program;
}

cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                              const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                              cl_int* code) {
  const auto source = known_binaries.find(count, sizes, binaries);
  if (!source && refuses_binaries())
    return refuse_binaries(count, statuses, code);
  return programs.add(
      next.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, code),
      {.source = source, .is_from_binary = true});
}

cl_int get_program_info(cl_program program, cl_uint what, size_t size, void* value,
                        size_t* needed) {
  const cl_int code = next.clGetProgramInfo(program, what, size, value, needed);
  if (code == CL_SUCCESS && what == CL_PROGRAM_BINARIES && value)
    if (const auto source = programs.find(program).source; source && !source->text.empty())
      known_binaries.add(program, value, source);
  return code;
}

} // namespace

std::shared_ptr<_cl_program> copy_of(cl_program program) {
  return programs.find(program).copy;
}

std::shared_ptr<const ProgramSource> sources_behind(cl_program program) {
  const auto source = programs.find(program).source;
  return {source, source ? &source->original : nullptr};
}

std::shared_ptr<void> keep_copy_of(cl_program program) {
  programs.retain(program);
  return std::shared_ptr<_cl_program>(program, [](cl_program kept) { programs.release(kept); });
}

void install_debug_programs(cl_icd_dispatch& table) {
  table.clCreateProgramWithSource = [](cl_context context, cl_uint count, const char** pieces,
                                       const size_t* lengths, cl_int* code) {
    return programs.add(next.clCreateProgramWithSource(context, count, pieces, lengths, code));
  };
  table.clCreateProgramWithBinary = create_with_binary;
  table.clRetainProgram = [](cl_program program) {
    programs.retain(program);
    return next.clRetainProgram(program);
  };
  table.clReleaseProgram = [](cl_program program) {
    programs.release(program);
    return next.clReleaseProgram(program);
  };
  table.clBuildProgram = build_program;
  table.clCompileProgram = compile_program;
  table.clLinkProgram = link_program;
  table.clGetProgramInfo = get_program_info;
}

} // namespace cldbg::layer
