#include "lib/debug/replay/places.hpp"

#include "lib/observe/layer/source_text.hpp"

#include <algorithm>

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

recording::Linespec linespec_in(const recording::Recording& recording, std::string_view place) {
  const recording::Program& program = recording.program;
  recording::Linespec linespec = recording::read_linespec(place);
  const auto kernel =
      std::ranges::find(program.functions, recording.kernel, &recording::Function::name);
  if (linespec.file.empty() && linespec.line > 0 && kernel != program.functions.end())
    linespec.file = program.files[kernel->place.file].name;
  // The recording may come from another folder or machine.
  if (std::ranges::none_of(program.files, [&](auto& it) { return linespec.names_file(it.name); }))
    linespec.file = fs::path(linespec.file).filename();
  return linespec;
}

void name_users_files(recording::Program& program, const fs::path& copy) {
  const auto id_of = [&](const std::string& name) -> Id {
    return std::ranges::find(program.files, name, &recording::File::name) - program.files.begin();
  };
  const Id copy_id = id_of(fs::weakly_canonical(copy));
  if (copy_id == program.files.size())
    return;
  const std::string text = users_text(program.files[copy_id].text);
  // A runtime's options only decide whether long lines are broken, which moves no origin.
  const std::vector<Origin> origins =
      layer::name_source(text, "", layer::candidate_files(), copy).origins;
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
