#include "lib/replay/places.hpp"

#include "lib/layer/source_text.hpp"
#include "lib/support/text.hpp"

#include <algorithm>
#include <charconv>

namespace cldbg::replay {
namespace {

// A capture has added its own launch, and disabled the directives that were there.
std::string users_text(std::string text) {
  constexpr std::string_view disabled = "was cldbg:", directive = "cldbg:";
  text.resize(std::min(text.size(), text.rfind("// cldbg: launch")));
  for (std::size_t at = 0; (at = text.find(disabled, at)) != text.npos;)
    text.replace(at, disabled.size(), directive);
  return text;
}

} // namespace

using recording::Id;

bool has_place(const recording::Program& program, std::string_view where) {
  where = trim(where.substr(0, where.find(" if")));
  const std::size_t colon = where.rfind(':');
  const fs::path file = colon == where.npos ? "" : where.substr(0, colon);
  const std::string_view last = where.substr(colon + 1);
  std::uint32_t line = 0;
  std::from_chars(last.data(), last.data() + last.size(), line);
  return std::ranges::any_of(program.functions, [&](const recording::Function& function) {
    const fs::path own = program.files[function.place.file].name;
    return (file.empty() || own.filename() == file.filename()) &&
           (function.name == last || (function.place.line <= line && line <= function.last_line));
  });
}

void name_users_files(recording::Program& program, const fs::path& copy) {
  const auto id_of = [&](const std::string& name) -> Id {
    return std::ranges::find(program.files, name, &recording::File::name) - program.files.begin();
  };
  const Id copy_id = id_of(fs::weakly_canonical(copy));
  if (copy_id == program.files.size())
    return;
  const std::string text = users_text(program.files[copy_id].text);
  // The option keeps long lines as they are.
  const std::vector<Origin> origins =
      layer::name_source(text, "-D__LINE__", layer::candidate_files(), copy).origins;
  const auto move = [&](recording::Place& place, std::uint32_t* last_line) {
    const auto next = std::ranges::upper_bound(origins, place.line, {}, &Origin::text_line);
    if (place.file != copy_id || next == origins.begin())
      return;
    const Origin& origin = *std::prev(next);
    if (origin.file == copy || !fs::is_regular_file(origin.file))
      return;
    place.file = id_of(origin.file);
    if (place.file == program.files.size())
      program.files.push_back({origin.file, read_text(origin.file)});
    place.line += origin.line - origin.text_line;
    if (last_line)
      *last_line += origin.line - origin.text_line;
  };
  for (recording::Function& function : program.functions)
    move(function.place, &function.last_line);
  for (recording::Site& site : program.sites)
    move(site.place, &site.last_line);
  for (recording::Region& region : program.regions)
    move(region.place, nullptr);
}

} // namespace cldbg::replay
