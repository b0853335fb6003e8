#include "lib/observe/recording/breakpoints.hpp"

#include <algorithm>
#include <filesystem>

namespace cldbg::recording {

Linespec linespec_in(const Index& index, const std::string& kernel, std::string_view place) {
  Linespec linespec = read_linespec(place);
  const auto function = std::ranges::find(index.functions, kernel, &Function::name);
  if (linespec.file.empty() && linespec.line > 0 && function != index.functions.end())
    linespec.file = index.files[function->place.file].name;
  // A recording may come from another folder or machine.
  if (std::ranges::none_of(index.files, [&](auto& it) { return linespec.names_file(it.name); }))
    linespec.file = std::filesystem::path(linespec.file).filename();
  return linespec;
}

std::vector<Breakpoint> breakpoints_at(const Index& index, const std::string& kernel,
                                       std::string_view where) {
  const auto [place, condition] = split_condition(where);
  std::vector<Breakpoint> breakpoints;
  for (const Id site : Stops(index).at(linespec_in(index, kernel, place)))
    breakpoints.push_back({index.sites[site].place.offset, condition});
  return breakpoints;
}

} // namespace cldbg::recording
