#include "lib/verify/export/bundle.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"

#include <algorithm>
#include <cctype>
#include <fmt/core.h>

namespace cldbg::exported {
namespace {

bool holds_other(const fs::path& file, const std::string& content) {
  return fs::exists(file) && (!fs::is_regular_file(file) || fs::file_size(file) != content.size() ||
                              read_bytes(file, content.size()) != content);
}

} // namespace

void Bundle::add(const fs::path& path, const std::string& content) {
  if (files_.emplace(path, content).first->second != content)
    throw Error(fmt::format("two different files would be called {}; export them to different "
                            "folders, or rename one",
                            path.string()));
}

void Bundle::add_support(const std::string& name) {
  add(name, support_text(name));
}

void Bundle::write(const fs::path& folder, bool may_replace) const {
  for (const auto& [path, content] : files_)
    if (!may_replace && holds_other(folder / path, content))
      throw Error((folder / path).string() + " exists with other content; --force replaces it");
  for (const auto& [path, content] : files_) {
    const fs::path parent = (folder / path).parent_path();
    if (std::error_code failure; !fs::create_directories(parent, failure) && failure)
      throw Error(fmt::format("cannot make the folder {}: {}", parent.string(), failure.message()));
    write_file(folder / path, content);
  }
}

std::vector<std::string> Bundle::paths() const {
  std::vector<std::string> names;
  for (const auto& [path, content] : files_)
    names.push_back(path);
  return names;
}

std::string plain_name(std::string text) {
  const auto is_awkward = [](unsigned char letter) { return std::isalnum(letter) == 0; };
  std::ranges::replace_if(
      text, [&](char letter) { return letter != '_' && is_awkward(letter); }, '-');
  text.erase(0, text.find_first_not_of('-'));
  return text.empty() ? "kernel" : text;
}

std::string support_text(const std::string& name) {
  return read_text(data_folder() / "lib/verify/export/support" / name);
}

} // namespace cldbg::exported
