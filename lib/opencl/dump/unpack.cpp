#include "lib/opencl/dump/unpack.hpp"

#include "lib/base/process/interrupt.hpp"
#include "lib/opencl/binary/debug_report.hpp"
#include "lib/opencl/binary/listing.hpp"
#include "lib/opencl/binary/spirv.hpp"
#include "lib/opencl/dump/manifest.hpp"
#include "lib/opencl/dump/specialisation.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <functional>

namespace cldbg {
namespace {

std::vector<fs::path> files_of(const KnownSource* source) {
  if (!source)
    return {};
  std::vector<fs::path> files = {source->file};
  for (const SourceFunction& function : source->info.functions)
    if (std::find(files.begin(), files.end(), function.file) == files.end())
      files.emplace_back(function.file);
  return files;
}

// Whether a function is the kernel, or one of the wrappers and vector forms that runtimes make.
bool belongs_to(const std::string& function, const std::string& kernel) {
  for (const cldbg_traits& traits : runtime_traits())
    for (const char* suffix : {"", "_workgroup", "_workgroup_fast"})
      if (traits.wrapper_prefix && function == traits.wrapper_prefix + kernel + suffix)
        return true;
  return function == kernel || function == cldbg_kernel_body_prefix + kernel ||
         (function.starts_with("_ZGV") && function.substr(function.find('_', 1) + 1) == kernel);
}

class Unpacker {
public:
  Unpacker(const KnownSource* source, std::string folder, Staging& staging)
      : source_(source), lines_(files_of(source)), folder_(std::move(folder)), staging_(staging) {}

  DumpedDevice unpack(std::string_view binary, std::vector<KernelFacts> kernels) {
    container_ = read_container(binary);
    from_runtime_ = !kernels.empty();
    device_ = {.binary = folder_ + "/program.bin",
               .format = container_.format,
               .format_version = container_.version,
               .kernels = std::move(kernels)};
    device_.binary_sha256 = sha256_of(staging_.add(device_.binary, "binary", binary));
    if (container_.format == Format::unknown)
      device_.notes.emplace_back("the format is unknown, so the binary is only kept as it is");
    else if (container_.members.empty())
      device_.notes.push_back("version " + container_.version +
                              " of this format is unknown, so the binary is only kept as it is");

    if (source_)
      add_kernels_of_source();
    for (const KernelFacts& facts : container_.kernels)
      add_kernel(facts);
    // In this order, an object for one group size comes after the general one, and gives the size.
    std::sort(container_.members.begin(), container_.members.end(),
              [](const Member& one, const Member& other) { return one.path < other.path; });
    for (const Member& member : container_.members)
      if (!is_linked(member))
        add_member(member);
    for (KernelFacts& kernel : device_.kernels)
      if (kernel.arguments)
        for (KernelArgument& argument : *kernel.arguments)
          use_own_spelling(argument.name);
    return std::move(device_);
  }

private:
  // PoCL's "_cl_distance" is the user's "distance".
  void use_own_spelling(std::string& name) const {
    if (source_ && source_->info.user_names.contains(name))
      name = source_->info.user_names.at(name);
  }

  KernelFacts& kernel_named(const std::string& name) {
    for (KernelFacts& kernel : device_.kernels)
      if (kernel.name == name)
        return kernel;
    return device_.kernels.emplace_back(KernelFacts{name});
  }

  // What is known already stays.
  void add_kernel(const KernelFacts& more) {
    KernelFacts& kernel = kernel_named(more.name);
    const auto fill = [&](auto field) {
      if (!(kernel.*field))
        kernel.*field = more.*field;
    };
    fill(&KernelFacts::arguments);
    fill(&KernelFacts::required_group_size);
    // PoCL 6 answers 0 when it is asked, and has the true size in its binary.
    kernel.local_memory = std::max(kernel.local_memory, more.local_memory);
    fill(&KernelFacts::code_size);
  }

  void add_kernels_of_source() {
    for (const SourceFunction& function : source_->info.functions) {
      const auto is_this = [&](const KernelFacts& kernel) { return kernel.name == function.name; };
      // The binary may have been built with other macros.
      const bool in_binary = std::any_of(device_.kernels.begin(), device_.kernels.end(), is_this);
      if (function.is_kernel && (in_binary || !from_runtime_))
        add_kernel({function.name, declared_arguments(function)});
    }
  }

  // With its bitcode, PoCL keeps the KERNEL.so.o that it has linked into KERNEL.so.
  bool is_linked(const Member& member) const {
    return std::ranges::any_of(container_.members, [&](const Member& other) {
      return other.path.ends_with(".so") && other.path + ".o" == member.path;
    });
  }

  void add_member(const Member& member) {
    const std::string path = folder_ + "/" + member.path;
    const fs::path file = staging_.add(path, format_name(member.format), member.content);
    if (member.format == Format::elf)
      add_elf(member, path, file);
    else if (member.format == Format::ptx)
      add_ptx(member, path);
    else if (member.format == Format::bitcode)
      add_listing(path, ".ll", "llvm-ir", [&] { return disassemble_bitcode(file); });
    else if (member.format == Format::spirv)
      add_listing(path, ".spvasm", "disassembly", [&] { return disassemble_spirv(file); });
  }

  // Returns its path, or nothing after a note on why it could not be made.
  std::string add_listing(const std::string& of, const std::string& extension,
                          std::string_view kind, const std::function<std::string()>& make) {
    const std::string path = fs::path(of).replace_extension(extension);
    try {
      staging_.add(path, kind, make());
      return path;
    } catch (const Interrupted&) {
      throw;
    } catch (const Error& failure) {
      device_.notes.push_back(fmt::format("there is no {}: {}", path, failure.what()));
      return {};
    }
  }

  void add_elf(const Member& member, const std::string& path, const fs::path& file) {
    ObjectFile content;
    try {
      content = read_object_file(file);
    } catch (const Error& failure) {
      if (!from_runtime_)
        throw Error(member.path + ": " + failure.what());
      // A compiler that writes such DWARF is just what its developer wants to look at.
      device_.notes.push_back(path + ": " + failure.what());
    }
    DumpedObject object{
        .file = path, .kernel = member.kernel, .group_size = specialisation_of(path).group_size};
    object.listing =
        add_listing(path, ".s", "disassembly", [&] { return disassemble_elf(file, lines_); });
    for (const auto& [name, size] : content.function_sizes) {
      object.code_size += size;
      if (names_kernel(container_, name))
        kernel_named(name);
    }
    for (KernelFacts& kernel : device_.kernels)
      if (member.kernel.empty() || member.kernel == kernel.name)
        measure(kernel, content);
    for (const auto& [recorded, numbers] : content.debug.lines)
      object.debug.lines[lines_.resolve(recorded)].insert(numbers.begin(), numbers.end());
    object.debug.variables = std::move(content.debug.variables);
    for (DebugVariable& variable : object.debug.variables) {
      use_own_spelling(variable.name);
      use_own_spelling(variable.function);
    }
    std::string kernel_name = member.kernel;
    use_own_spelling(kernel_name);
    // Without any debug information nothing was dropped: nothing was asked for.
    if (source_ && !object.debug.lines.empty())
      object.debug.variables =
          compare_with_source(object.debug.variables, source_->info, kernel_name);
    device_.objects.push_back(std::move(object));
  }

  static void measure(KernelFacts& kernel, const ObjectFile& object) {
    std::uint64_t total = 0;
    for (const auto& [name, size] : object.function_sizes)
      total += belongs_to(name, kernel.name) ? size : 0;
    if (total > 0)
      kernel.code_size = total;
  }

  void add_ptx(const Member& member, const std::string& path) {
    const PtxModule module = read_ptx(member.content);
    DumpedObject object{.file = path, .code_size = member.content.size()};
    object.listing = add_listing(path, ".s", "disassembly",
                                 [&] { return annotate_ptx(member.content, module, lines_); });
    for (const PtxLocation& location : module.locations)
      if (const auto file = module.files.find(location.file);
          file != module.files.end() && location.line > 0)
        object.debug.lines[lines_.resolve(file->second)].insert(location.line);
    device_.notes.emplace_back(
        "PTX is not yet machine code, so only its source lines are reported");
    device_.objects.push_back(std::move(object));
  }

  const KnownSource* source_;
  QuotedSources lines_;
  std::string folder_;
  Staging& staging_;
  Container container_;
  bool from_runtime_ = false; // Whether a runtime has built or loaded the binary.
  DumpedDevice device_;
};

} // namespace

DumpedDevice unpack_binary(std::string_view binary, std::vector<KernelFacts> kernels,
                           const KnownSource* source, const std::string& folder, Staging& staging) {
  return Unpacker(source, folder, staging).unpack(binary, std::move(kernels));
}

} // namespace cldbg
