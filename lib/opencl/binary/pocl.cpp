// PoCL's archive, as its lib/CL/pocl_binary.c writes it. docs/formats.md has the layout.
#include "lib/opencl/binary/byte_reader.hpp"
#include "lib/opencl/binary/formats.hpp"

namespace cldbg {
namespace {

constexpr std::uint32_t oldest_version = 9, newest_version = 12;
constexpr std::size_t hash_bytes = 41;
constexpr std::uint64_t has_program_variables = 1 << 1; // In the header's flags.

void read_files(std::string_view bytes, const std::string& kernel, std::vector<Member>& members) {
  for (ByteReader reader(bytes); reader.left() > 0;) {
    check_count(members.size() + 1, "members");
    std::string_view path = reader.counted("a member's name");
    if (path.starts_with('/')) // They are named from the top of the program's cache folder.
      path.remove_prefix(1);
    const std::string_view content = reader.counted("the member '" + shown(path) + "'");
    members.push_back({std::string(path), content, detect_format(content), kernel});
  }
}

std::vector<KernelArgument> read_arguments(std::string_view bytes, std::uint32_t count,
                                           const std::string& what) {
  check_count(count, "arguments");
  ByteReader reader(bytes);
  std::vector<KernelArgument> arguments;
  while (arguments.size() < count) {
    KernelArgument argument;
    argument.access = access_name(reader.u32(what));
    argument.address_space = address_space_name(reader.u32(what));
    reader.bytes(16, what); // Type qualifiers, kind and size.
    argument.name = shown(reader.counted(what));
    argument.type = shown(reader.counted(what));
    arguments.push_back(std::move(argument));
  }
  if (reader.left() > 0)
    throw damaged(what + " has more arguments than it says");
  return arguments;
}

void read_kernel(ByteReader& archive, Container& container) {
  std::string what = "the record of kernel " + std::to_string(container.kernels.size());
  const std::uint64_t record_size = archive.u64(what); // It counts this field too.
  if (record_size < sizeof record_size)
    throw damaged(what + " is too short");
  ByteReader record(archive.bytes(record_size - sizeof record_size, what));
  const std::uint64_t files_size = record.u64(what);
  const std::uint32_t arguments_size = record.u32(what);
  KernelFacts kernel{.name = shown(record.counted(what))};
  what = "the record of kernel '" + kernel.name + "'";

  const std::uint32_t argument_count = record.u32(what);
  const std::uint32_t local_count = record.u32(what);
  const GroupSize required = {record.u64(what), record.u64(what), record.u64(what)};
  if (required[0] != 0)
    kernel.required_group_size = required;
  kernel.local_memory = 0;
  for (std::uint32_t at = 0; at < local_count; ++at)
    *kernel.local_memory += record.u64(what);

  // What comes next differs between versions, but the arguments and the files always end it.
  if (files_size > record.left() || arguments_size > record.left() - files_size)
    throw damaged(what + " is shorter than its parts");
  record.bytes(record.left() - files_size - arguments_size, what);
  kernel.arguments = read_arguments(record.bytes(arguments_size, what), argument_count, what);
  read_files(record.bytes(files_size, what), kernel.name, container.members);
  container.kernels.push_back(std::move(kernel));
}

} // namespace

Container read_pocl_archive(std::string_view bytes) {
  const std::string_view what = "the header";
  ByteReader archive(bytes);
  archive.bytes(pocl_magic.size() + 8, what); // And a hash of the device.
  const std::uint32_t version = archive.u32(what);
  Container container{.format = Format::pocl, .version = std::to_string(version)};
  if (version < oldest_version || version > newest_version)
    return container;

  const std::uint32_t kernel_count = archive.u32(what);
  const std::uint64_t flags = archive.u64(what);
  const std::uint32_t root_count = archive.u32(what);
  // PoCL makes a folder of this name in its cache when it loads the binary.
  const std::string_view hash = archive.bytes(hash_bytes, what);
  if (hash.back() != '\0' || !is_safe_path(hash.substr(0, hash.find('\0'))))
    throw damaged("the header has no valid build hash");
  if (flags & has_program_variables)
    archive.u64(what);

  check_count(kernel_count, "kernels");
  check_count(root_count, "members");
  for (std::uint32_t at = 0; at < root_count; ++at) {
    const std::uint64_t size = archive.u64("the size of the program's files");
    read_files(archive.bytes(size, "the block of the program's files"), "", container.members);
  }
  if (container.members.empty())
    throw damaged("the archive holds no program");
  for (std::uint32_t at = 0; at < kernel_count; ++at)
    read_kernel(archive, container);
  // Some programs save a C string's final NUL with it.
  if (archive.bytes(archive.left(), what).find_first_not_of('\0') != std::string_view::npos)
    throw damaged("there are bytes after the last kernel");
  return container;
}

} // namespace cldbg
