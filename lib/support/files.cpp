#include "lib/support/files.hpp"

#include "lib/support/error.hpp"
#include "lib/support/text.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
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

std::string read_text(const fs::path& file, std::uintmax_t limit) {
  std::string bytes = read_bytes(file, limit);
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    throw error_at(file.string(), 1, "the file is UTF-16; save it as UTF-8");
  return normalize_text(std::move(bytes));
}

void write_file(const fs::path& file, std::string_view content) {
  const fs::path partial = file.string() + ".partial-" + std::to_string(getpid());
  Stream stream(std::fopen(partial.c_str(), "wbe"));
  if (!stream)
    throw system_error(file, "write", errno);
  const bool complete =
      content.empty() || std::fwrite(content.data(), content.size(), 1, stream.get()) == 1;
  if (!complete || std::fclose(stream.release()) != 0 ||
      std::rename(partial.c_str(), file.c_str()) != 0) {
    const int code = errno;
    std::remove(partial.c_str());
    throw system_error(file, "write", code);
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
