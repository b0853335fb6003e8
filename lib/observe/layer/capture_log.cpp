#include "lib/observe/layer/capture_log.hpp"

#include "lib/base/process/descriptor.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fcntl.h>
#include <sys/file.h>

namespace cldbg {
namespace {

// The second line holds the bytes saved so far, in a fixed width so that it can be rewritten.
constexpr std::string_view heading = "cldbg-capture\t1\nbytes\t";
constexpr std::size_t total_width = 20;

std::string padded(std::uint64_t total) {
  const std::string digits = std::to_string(total);
  return std::string(total_width - digits.size(), '0') + digits;
}

Descriptor open_locked(const fs::path& file, int flags) {
  Descriptor log(open(file.c_str(), flags | O_CLOEXEC));
  if (!log.is_open() || flock(log.number(), LOCK_EX) != 0)
    throw Error(file.string() + ": " + std::strerror(errno));
  return log;
}

} // namespace

std::string CaptureSettings::encode() const {
  std::vector<std::string> words = {folder,
                                    search.text,
                                    shell_join(kernels),
                                    shell_join(stops),
                                    shell_join(allowed),
                                    std::to_string(std::llround(1000 * patience))};
  for (const std::uint64_t number :
       {skip, count, max_bytes, launch, static_cast<std::uint64_t>(task),
        static_cast<std::uint64_t>(search.kind)})
    words.push_back(std::to_string(number));
  return shell_join(words);
}

CaptureSettings CaptureSettings::decode(std::string_view text) {
  const std::vector<std::string> words = split_words(text);
  auto word = words.begin();
  const auto take = [&] {
    if (word == words.end())
      throw Error(std::string(variable) + " is not set: use 'cldbg capture'");
    return *word++;
  };
  CaptureSettings settings = {take()};
  settings.search.text = take();
  settings.kernels = split_words(take());
  settings.stops = split_words(take());
  settings.allowed = split_words(take());
  settings.patience = std::stod(take()) / 1000;
  for (std::uint64_t* number :
       {&settings.skip, &settings.count, &settings.max_bytes, &settings.launch})
    *number = std::stoull(take());
  settings.task = static_cast<Task>(std::stoi(take()));
  settings.search.kind = static_cast<recording::Search::Kind>(std::stoi(take()));
  return settings;
}

void CaptureLog::create() const {
  write_file(file_, std::string(heading) + padded(0) + "\n");
}

void CaptureLog::add(const Entry& entry) const {
  std::string detail = entry.detail;
  std::ranges::replace_if(
      detail, [](char letter) { return letter == '\t' || letter == '\n'; }, ' ');
  const std::string line = entry.kind + "\t" + entry.subject + "\t" + detail + "\n";
  const Descriptor log = open_locked(file_, O_WRONLY | O_APPEND);
  if (write(log.number(), line.data(), line.size()) != static_cast<ssize_t>(line.size()))
    throw Error(file_.string() + ": " + std::strerror(errno));
}

std::vector<CaptureLog::Entry> CaptureLog::entries() const {
  const std::string text = read_text(file_);
  if (!text.starts_with(heading))
    throw error_at(file_, 1, "this is no capture of version 1; a later cldbg may have made it");
  std::vector<Entry> found;
  for (const std::string_view line : split(text, '\n')) {
    const auto fields = split(line, '\t');
    if (fields.size() == 3 && fields[0] == "refused")
      std::erase_if(found, [&](const Entry& it) { return it.subject == fields[1]; });
    else if (fields.size() == 3)
      found.push_back({std::string(fields[0]), std::string(fields[1]), std::string(fields[2])});
  }
  return found;
}

bool CaptureLog::reserve(std::uint64_t bytes, std::uint64_t limit) const {
  const Descriptor log = open_locked(file_, O_RDWR);
  char digits[total_width + 1] = "";
  if (pread(log.number(), digits, total_width, heading.size()) != total_width)
    return false;
  const std::uint64_t total = std::strtoull(digits, nullptr, 10) + bytes;
  return total <= limit &&
         pwrite(log.number(), padded(total).data(), total_width, heading.size()) == total_width;
}

} // namespace cldbg
