#include "lib/opencl/launch/data_files.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/opencl/launch/npy.hpp"
#include "lib/opencl/launch/number_list.hpp"

#include <cerrno>
#include <fmt/core.h>
#include <memory>
#include <strings.h>

namespace cldbg {
namespace {

ReadBytes open_for_reading(const fs::path& file) {
  std::error_code fault;
  if (!fs::is_regular_file(file, fault))
    throw Error(fmt::format("{}: cannot read: {}", file.string(),
                            fault ? fault.message() : "it is not a regular file"));
  std::FILE* opened = std::fopen(file.c_str(), "rbe");
  if (!opened)
    throw Error(fmt::format("{}: cannot read: {}", file.string(), std::strerror(errno)));
  const std::shared_ptr<std::FILE> stream(opened, [](std::FILE* done) { std::fclose(done); });
  return [file, stream](std::size_t offset, std::size_t size, char* place) {
    if (fseeko(stream.get(), static_cast<off_t>(offset), SEEK_SET) != 0 ||
        std::fread(place, 1, size, stream.get()) != size)
      throw Error(file.string() + ": cannot read: it has become shorter, or the disk fails");
  };
}

Values read_raw(const fs::path& file, const ReadBytes& read, const ElementType& type) {
  const std::size_t size = fs::file_size(file);
  if (size == 0 || size % type.size != 0)
    throw Error(fmt::format("{}: its {} bytes are not one or more {} of {} bytes", file.string(),
                            size, type.name, type.size));
  return {type, size / type.size,
          [read, each = type.size](std::size_t first, std::size_t count, char* place) {
            read(first * each, count * each, place);
          }};
}

void append_element(DataFormat format, const ElementType& type, const char* element,
                    std::string& out) {
  const char separator = format == DataFormat::csv ? ',' : ' ';
  for (const auto& leaf : type.leaves)
    if (format == DataFormat::npy) {
      out.append(element + leaf.offset, size_of(leaf.scalar));
    } else {
      out += format_scalar(leaf.scalar, element + leaf.offset);
      out += &leaf == &type.leaves.back() ? '\n' : separator;
    }
}

} // namespace

DataFormat data_format_of(const fs::path& file) {
  const auto ends_in = [&](const char* ending) {
    return strcasecmp(file.extension().c_str(), ending) == 0;
  };
  if (ends_in(".npy"))
    return DataFormat::npy;
  if (ends_in(".csv"))
    return DataFormat::csv;
  return ends_in(".bin") || ends_in(".raw") ? DataFormat::raw : DataFormat::text;
}

Values read_data_file(const fs::path& file, const ElementType& type) {
  const DataFormat format = data_format_of(file);
  if (format == DataFormat::text || format == DataFormat::csv) {
    const std::string text = read_text(file);
    if (text.find('\0') != text.npos)
      throw Error(file.string() + ": this is not text; a binary file must be named .bin or .npy");
    std::string elements = parse_number_list(text, type, file);
    const std::size_t count = elements.size() / type.size;
    return repeating(std::move(elements), count, type);
  }
  const ReadBytes read = open_for_reading(file);
  return format == DataFormat::npy ? read_npy(file, fs::file_size(file), read, type)
                                   : read_raw(file, read, type);
}

void write_data_file(const fs::path& file, const ElementType& type,
                     const std::vector<std::size_t>& shape, std::string_view bytes) {
  const DataFormat format = data_format_of(file);
  write_file_in_pieces(file, [&](const WritePiece& write) {
    if (format == DataFormat::npy)
      write(npy_header(type, shape));
    if (format == DataFormat::raw || (format == DataFormat::npy && !type.has_padding()))
      return write(bytes);
    std::string piece;
    for (std::size_t at = 0; at < bytes.size(); at += type.size) {
      piece.clear();
      append_element(format, type, &bytes[at], piece);
      write(piece);
    }
  });
}

} // namespace cldbg
