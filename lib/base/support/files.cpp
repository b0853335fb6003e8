#include "lib/base/support/files.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <memory>
#include <unistd.h>

namespace cldbg {
namespace {

struct CloseFile {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseFile>;

Error system_error(const fs::path& file, const std::string& action, int code) {
  return Error(file.string() + ": cannot " + action + ": " + std::strerror(code));
}

Error too_large(const fs::path& file, std::uintmax_t limit) {
  return Error(file.string() + ": larger than the limit of " + std::to_string(limit) + " bytes");
}

} // namespace

std::string read_bytes(const fs::path& file, std::uintmax_t limit) {
  const Stream stream(std::fopen(file.c_str(), "rbe"));
  if (!stream)
    throw system_error(file, "read", errno);
  std::string content;
  std::error_code size_unknown;
  if (const auto size = fs::file_size(file, size_unknown); !size_unknown) {
    if (size > limit)
      throw too_large(file, limit);
    content.reserve(size);
  }
  char block[1 << 16];
  while (const std::size_t count = std::fread(block, 1, sizeof block, stream.get())) {
    if (content.size() + count > limit)
      throw too_large(file, limit);
    content.append(block, count);
  }
  if (std::ferror(stream.get()))
    throw system_error(file, "read", errno);
  return content;
}

std::string read_start(const fs::path& file) {
  std::error_code unreadable;
  const Stream stream(fs::is_regular_file(file, unreadable) ? std::fopen(file.c_str(), "rbe")
                                                            : nullptr);
  std::string start(4096, '\0');
  start.resize(stream ? std::fread(start.data(), 1, start.size(), stream.get()) : 0);
  return start;
}

std::string read_text(const fs::path& file, std::uintmax_t limit) {
  std::string bytes = read_bytes(file, limit);
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    throw error_at(file.string(), 1, "the file is UTF-16; save it as UTF-8");
  return normalize_text(std::move(bytes));
}

bool is_stream(const fs::path& file) {
  std::error_code unknown;
  return fs::is_other(file, unknown) || file == "/dev/stdout" || file == "/dev/stderr";
}

void write_file(const fs::path& file, std::string_view content) {
  write_file_in_pieces(file, [&](const WritePiece& write) { write(content); });
}

void write_file_in_pieces(const fs::path& file,
                          const std::function<void(const WritePiece&)>& produce) {
  const auto require = [&](bool succeeded) {
    if (!succeeded)
      throw system_error(file, "write", errno);
  };
  const auto fill = [&](const Stream& stream) {
    require(stream != nullptr);
    produce([&](std::string_view piece) {
      require(piece.empty() || std::fwrite(piece.data(), piece.size(), 1, stream.get()) == 1);
    });
    require(std::fflush(stream.get()) == 0);
  };
  if (is_stream(file))
    return fill(Stream(std::fopen(file.c_str(), "abe")));

  // Where the file system allows, the content has no name until it is complete, so that not even
  // SIGKILL leaves a part behind.
  const fs::path partial = file.string() + ".partial-" + std::to_string(getpid());
  const int nameless =
      open(fs::absolute(file).parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  Stream stream(nameless >= 0 ? fdopen(nameless, "wb") : std::fopen(partial.c_str(), "wbe"));
  try {
    fill(stream);
    const std::string handle = "/proc/self/fd/" + std::to_string(nameless);
    if (nameless >= 0) {
      std::remove(partial.c_str());
      require(linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, partial.c_str(), AT_SYMLINK_FOLLOW) == 0);
    }
    require(std::fclose(stream.release()) == 0 && std::rename(partial.c_str(), file.c_str()) == 0);
  } catch (...) {
    std::remove(partial.c_str());
    throw;
  }
}

TemporaryFolder::TemporaryFolder() {
  std::string name = (fs::temp_directory_path() / "cldbg-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr)
    throw system_error(name, "create", errno);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

} // namespace cldbg
