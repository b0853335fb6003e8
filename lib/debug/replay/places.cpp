#include "lib/debug/replay/places.hpp"

#include "lib/base/support/text.hpp"
#include "lib/observe/layer/source_text.hpp"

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

constexpr std::string_view if_keyword = " if";

// A file may be called "what if.cl".
std::size_t find_if_keyword(std::string_view where) {
  return std::min(where.find(" if "), where.find(" if("));
}

} // namespace

using recording::Id;

Id site_of_breakpoint(const recording::Program& program, std::string_view where) {
  using Kind = recording::Site::Kind;
  where = trim(where.substr(0, find_if_keyword(where)));
  const std::size_t colon = where.rfind(':');
  fs::path file = colon == where.npos ? "" : where.substr(0, colon);
  const std::string_view last = where.substr(colon + 1);
  std::uint32_t line = 0;
  std::from_chars(last.data(), last.data() + last.size(), line);
  const auto kernel = std::ranges::find_if(program.functions, &recording::Function::is_kernel);
  if (file.empty() && line > 0 && kernel != program.functions.end())
    file = program.files[kernel->place.file].name;

  Id first = recording::none;
  for (Id id = 0; id < program.sites.size(); ++id) {
    const recording::Site& site = program.sites[id];
    const recording::Function& function = program.functions[site.function];
    const fs::path own = program.files[function.place.file].name;
    if ((site.kind != Kind::statement && site.kind != Kind::function_end) ||
        (!file.empty() && own.filename() != file.filename()))
      continue;
    const bool is_at_or_after =
        function.name == last ||
        (function.place.line <= line && line <= std::max(site.place.line, site.last_line));
    if (is_at_or_after &&
        (first == recording::none || site.place.offset < program.sites[first].place.offset))
      first = id;
  }
  return first;
}

std::string condition_of_breakpoint(std::string_view where) {
  const std::size_t at = find_if_keyword(where);
  return at == where.npos ? "" : std::string(trim(where.substr(at + if_keyword.size())));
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
