#include "lib/debug/replay/sources.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/utf8.hpp"

#include <algorithm>
#include <map>

namespace cldbg::replay {
namespace {

constexpr std::size_t longest_path = 2000, longest_file_name = 200;
constexpr std::uint32_t last_restored_line = 1'000'000;

std::string shown_name(const std::string& name) {
  std::string text = printable(name.substr(name.size() - std::min(name.size(), longest_path)));
  std::ranges::replace_if(
      text, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  const fs::path path = (fs::path("/") / text).lexically_normal();
  return path.has_filename() ? path : path / "kernel.cl";
}

// For a file that the recorder could not read: its statements' lines, from the preprocessed text.
std::string restored_text(const recording::Program& program, recording::Id file) {
  const std::string_view text = program.text;
  std::map<std::uint32_t, std::string_view> lines;
  for (const recording::Site& site : program.sites)
    if (site.place.file == file && site.place.offset < text.size() &&
        site.place.line <= last_restored_line && !lines.contains(site.place.line)) {
      const std::string_view rest = text.substr(text.rfind('\n', site.place.offset) + 1);
      lines[site.place.line] = rest.substr(0, rest.find('\n'));
    }
  std::string restored;
  for (std::uint32_t line = 1; !lines.empty() && line <= lines.rbegin()->first; ++line)
    restored.append(lines.contains(line) ? lines[line] : "").append("\n");
  return restored;
}

} // namespace

SavedSources save_sources(const recording::Program& program, const fs::path& folder) {
  SavedSources saved;
  for (recording::Id file = 0; file < program.files.size(); ++file) {
    const fs::path name = saved.names.emplace_back(shown_name(program.files[file].name));
    const fs::path copy = saved.copies.emplace_back(
        folder / std::to_string(file) / name.filename().string().substr(0, longest_file_name));
    fs::create_directories(copy.parent_path());
    const std::string& text = program.files[file].text;
    write_file(copy, text.empty() ? restored_text(program, file) : text);
  }
  return saved;
}

} // namespace cldbg::replay
