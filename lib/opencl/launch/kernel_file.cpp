#include "lib/opencl/launch/kernel_file.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/launch/piglit.hpp"
#include "lib/opencl/launch/provenance.hpp"
#include "lib/opencl/source/build_options.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

template <class List>
void append(List& list, const List& more) {
  list.insert(list.end(), more.begin(), more.end());
}

// "--expect" or "-D", but not a dash in prose or a rule of dashes.
bool starts_with_option(std::string_view text) {
  const bool is_long =
      text.size() > 2 && text.starts_with("--") && text[2] >= 'a' && text[2] <= 'z';
  return is_long || text.starts_with("-D") || text.starts_with("-I");
}

void lay_over(Launch& launch, Launch over) {
  if (!over.kernel.empty())
    launch.kernel = over.kernel;
  for (const auto sizes : {&Launch::global, &Launch::local, &Launch::offset})
    if (!(over.*sizes).empty())
      launch.*sizes = over.*sizes;
  for (const auto& define : over.build.defines)
    std::erase_if(launch.build.defines, [&](const std::string& old) {
      return old.substr(0, old.find('=')) == define.substr(0, define.find('='));
    });
  append(launch.build.defines, over.build.defines);
  append(over.build.include_folders, launch.build.include_folders);
  launch.build.include_folders = over.build.include_folders;
  if (!over.build.options.empty())
    launch.build.options = over.build.options;
  for (const auto assignments : {&Launch::arguments, &Launch::expectations}) {
    for (auto& assignment : over.*assignments)
      assignment.from_command_line = true;
    append(launch.*assignments, over.*assignments);
  }
  if (over.tolerance != Tolerance{})
    launch.tolerance = over.tolerance;
  append(launch.allowed, over.allowed);
}

bool changes_macros(const BuildSettings& build) {
  const auto is_macro = [](const BuildOption& it) {
    return it.kind == BuildOption::Kind::define || it.kind == BuildOption::Kind::undefine;
  };
  return !build.defines.empty() || std::ranges::any_of(read_build_options(build.options), is_macro);
}

} // namespace

void anchor_paths(Launch& launch, const fs::path& folder) {
  for (auto& include : launch.build.include_folders)
    include = folder / include;
  for (auto* assignments : {&launch.arguments, &launch.expectations})
    for (auto& [name, value, from_command_line] : *assignments)
      if (const auto at = value.find('@'); at != value.npos)
        value = value.substr(0, at + 1) + (folder / value.substr(at + 1)).string();
}

Launch parse_launch_line(const Directive& directive, const fs::path& file) {
  if (starts_with_option(directive.next_comment))
    throw error_at(file, directive.next_comment_line,
                   "this looks like more of the launch above; to continue that, end its line with "
                   "a backslash");
  Launch launch;
  launch.line = directive.line;
  try {
    OptionParser parser("// cldbg: launch", "");
    add_launch_options(parser, launch);
    if (!parser.parse(split_words(directive.text)))
      throw Error("--help is not part of a launch");
    if (!launch.local_of_each.empty())
      throw Error("--local: a launch line takes one size");
    for (const Assignment& argument : launch.arguments)
      if (std::ranges::count(launch.arguments, argument.name, &Assignment::name) > 1)
        throw Error("--arg " + argument.name + " is given twice");
  } catch (const Error& failure) {
    throw error_at(file, directive.line, failure.what());
  }
  anchor_paths(launch, fs::weakly_canonical(fs::absolute(file)).parent_path());
  return launch;
}

KernelFile read_kernel_file(const fs::path& path) {
  KernelFile file{path, path, read_text(path, max_source_bytes)};
  for (const auto& directive : scan_directives(file.source))
    if (directive.verb == "launch")
      file.launches.push_back(parse_launch_line(directive, path));
  if (!file.launches.empty())
    return file;
  const auto header = path.extension() == ".program_test" ? parse_piglit_header(file.source, path)
                                                          : find_piglit_header(file.source, path);
  if (header)
    file.launches = header->tests;
  if (header && !header->source_file.empty()) {
    file.source_path = path.parent_path() / header->source_file;
    file.source = read_text(file.source_path, max_source_bytes);
  }
  return file;
}

std::vector<Launch> launches_to_run(const KernelFile& file, const Launch& command_line) {
  if (changes_macros(command_line.build) &&
      provenance_of(file).value_or(Provenance{}).is_preprocessed)
    throw Error(file.path.string() + " was captured with its macros expanded, so -D and -U would "
                                     "change nothing; edit the file, or capture again");
  std::vector<Launch> launches = file.launches;
  if (const auto& wanted = command_line.kernel; !wanted.empty()) {
    // A launch that names no kernel is testkernel's, or else the only kernel's.
    const std::string unnamed =
        file.source.find(default_kernel) == std::string::npos ? wanted : default_kernel;
    std::erase_if(launches, [&](const Launch& launch) {
      return (launch.kernel.empty() ? unnamed : launch.kernel) != wanted;
    });
  }
  if (launches.empty()) // The file may need its macros to build at all.
    launches.push_back({.build = file.launches.empty() ? BuildSettings{} : file.launches[0].build});
  for (auto& launch : launches)
    lay_over(launch, command_line);
  const std::vector<Sizes>& sizes = command_line.local_of_each;
  if (!sizes.empty() && sizes.size() != launches.size())
    throw Error(fmt::format("--local has {} sizes, and the number of launches is {}", sizes.size(),
                            launches.size()));
  for (std::size_t at = 0; at < sizes.size(); ++at)
    lay_over(launches[at], {.local = sizes[at]});
  return launches;
}

SourceView view_without_runtime(const KernelFile& file, const BuildSettings& build) {
  const fs::path path = fs::weakly_canonical(fs::absolute(file.source_path));
  Compilation compilation = {source_with_names(file, path)};
  compilation.options = quote_option("-I" + path.parent_path().string());
  for (const std::string& word : compiler_words(build))
    compilation.options += " " + quote_option(word);
  return view_source(compilation, {});
}

} // namespace cldbg
