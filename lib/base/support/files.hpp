#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace cldbg {

namespace fs = std::filesystem;

constexpr std::uintmax_t max_text_bytes = std::uintmax_t{256} << 20;

// The whole file. Throws Error if it cannot be read or is larger than the limit.
std::string read_bytes(const fs::path& file, std::uintmax_t limit);

// The first few thousand bytes, which tell a file's kind. Empty unless it is a readable regular
// file.
std::string read_start(const fs::path& file);

// A text file without its BOM, and with "\n" for every line ending.
std::string read_text(const fs::path& file, std::uintmax_t limit = max_text_bytes);

// A device or a pipe, such as /dev/stdout. It is written to, and never replaced.
bool is_stream(const fs::path& file);

// Replaces the file in one step: a reader, or an interrupted run, never sees half of it.
void write_file(const fs::path& file, std::string_view content);

// The same for content that PRODUCE hands over bit by bit.
using WritePiece = std::function<void(std::string_view)>;
void write_file_in_pieces(const fs::path& file,
                          const std::function<void(const WritePiece&)>& produce);

// A private folder that is removed with its contents.
class TemporaryFolder {
public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  const fs::path& path() const { return path_; }

private:
  fs::path path_;
};

} // namespace cldbg
