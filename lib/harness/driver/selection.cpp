#include "lib/harness/driver/selection.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/replacement.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/plan/plan.hpp"
#include "lib/opencl/launch/kernel_file.hpp"
#include "lib/opencl/launch/numbers.hpp"
#include "lib/opencl/toolchains/toolchains.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <fnmatch.h>
#include <map>
#include <set>
#include <unistd.h>

namespace cldbg {
namespace {

bool holds_no_tests(const fs::path& folder) {
  const std::string name = folder.filename();
  // cldbg.kernels/ only loops over kernels/, and the other two hold what earlier runs left.
  if (name.starts_with('.') || name == "cldbg.kernels" || name == "cldbg.work" ||
      name == previous_folder_name)
    return true;
  // cldbg's own tests run only when they are named, and the ordinary kernels are for the audit.
  return folder == data_folder() / "testsuite/self" || folder == data_folder() / "kernels/ordinary";
}

// DejaGnu keeps scripts that are not tests in these places.
bool is_support_script(const fs::path& file) {
  const auto folder = file.parent_path().filename();
  return file.filename() == "site.exp" || folder == "lib" || folder == "config" ||
         folder == "boards" || file.parent_path().parent_path().filename() == "lib";
}

// The kernels in a folder of scripts, such as cldbg.types/, are those scripts' data.
bool is_script_data(const fs::path& file) {
  const fs::path inside = file.lexically_relative(data_folder() / "testsuite");
  return !inside.empty() && *inside.begin() != "..";
}

bool is_test(const fs::path& file) {
  if (file.extension() == ".exp")
    return !is_support_script(file);
  return file.extension() == ".cl" && !is_script_data(file) &&
         has_directives(read_text(file, max_source_bytes));
}

void add_folder(const fs::path& folder, const FileFilter& is_wanted, std::set<fs::path>& files) {
  if (access(folder.c_str(), R_OK | X_OK) != 0)
    throw Error(folder.string() + ": cannot read the folder");
  for (const auto& entry : sorted_entries(folder)) {
    if (fs::is_directory(fs::symlink_status(entry))) {
      if (!holds_no_tests(entry))
        add_folder(entry, is_wanted, files);
    } else if (!entry.filename().string().starts_with('.') && !fs::is_directory(entry) &&
               is_wanted(entry)) {
      files.insert(entry);
    }
  }
}

// A path that does not exist may be the name of a part of cldbg's own suite.
std::optional<fs::path> locate(const std::string& word) {
  for (const auto& base : {fs::current_path(), data_folder(), data_folder() / "testsuite"})
    if (const fs::path path = base / word; !word.empty() && fs::exists(path))
      return fs::is_directory(path) ? fs::canonical(path)
                                    : fs::canonical(path.parent_path()) / path.filename();
  return std::nullopt;
}

// A name does not depend on where a tree lies, nor on how the test was chosen, so that runs can be
// compared. Only tests that would share a name get more of their folders in it.
std::map<std::string, fs::path> name_tests(const std::set<fs::path>& files) {
  std::map<std::string, fs::path> named;
  std::set<fs::path> unnamed = files;
  for (std::size_t extra = 0; !unnamed.empty(); ++extra) {
    std::multimap<std::string, fs::path> candidates;
    for (const auto& file : unnamed) {
      const bool in_topic = file.parent_path().parent_path().filename() == "kernels";
      candidates.emplace(last_parts(file, extra + (file.extension() == ".exp" ? 2
                                                   : in_topic                 ? 3
                                                                              : 1)),
                         file);
    }
    for (const auto& [name, file] : candidates)
      if (candidates.count(name) == 1 && named.emplace(name, file).second)
        unnamed.erase(file);
  }
  return named;
}

bool matches_any(const std::vector<std::string>& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return name.find(pattern) != name.npos ||
           fnmatch(("*" + pattern + "*").c_str(), name.c_str(), 0) == 0;
  });
}

} // namespace

std::map<std::string, fs::path> find_files(const std::vector<std::string>& paths,
                                           const FileFilter& is_wanted, const std::string& lacks) {
  std::set<fs::path> files;
  for (const auto& word : paths) {
    const auto path = locate(word);
    if (!path)
      throw Error(word + ": no such file or folder");
    std::set<fs::path> found;
    if (fs::is_directory(*path))
      add_folder(*path, is_wanted, found);
    else
      found.insert(*path);
    if (found.empty())
      throw Error(fmt::format("{}: holds {}", word, lacks));
    files.merge(found);
  }
  return name_tests(files);
}

std::vector<Test> select_tests(const Selection& selection) {
  for (const auto& word : selection.paths)
    if (const auto path = locate(word); path && !fs::is_directory(*path) &&
                                        path->extension() != ".cl" && path->extension() != ".exp")
      throw Error(word + ": a test is a kernel (.cl) or a DejaGnu script (.exp)");
  const std::vector<std::string> own = {data_folder() / "testsuite", data_folder() / "kernels"};
  const auto files = find_files(selection.paths.empty() ? own : selection.paths, is_test,
                                "no .exp script, and no .cl file with a '// cldbg:' comment");

  std::vector<Test> tests;
  std::string faults;
  for (const auto& [name, file] : files) {
    if (matches_any(selection.excludes, name) ||
        (!selection.filters.empty() && !matches_any(selection.filters, name)))
      continue;
    try {
      if (!is_printable(name) || name.find_first_of("\t\n") != name.npos)
        throw Error(printable(file.string()) + ": a test's name must be printable UTF-8");
      tests.push_back(make_test(file, name));
    } catch (const Error& fault) {
      faults.append(faults.empty() ? "" : "\n").append(fault.what());
    }
  }
  if (!faults.empty())
    throw Error(faults);
  if (tests.empty())
    throw Error(files.empty() ? "cldbg's suite is missing from " + data_folder().string()
                              : "the filters leave no test; --list without them shows the names");
  return tests;
}

std::string last_parts(const fs::path& file, std::size_t count) {
  const std::vector<fs::path> parts(file.begin(), file.end());
  fs::path name;
  for (auto at = parts.size() - std::min(count, parts.size()); at < parts.size(); ++at)
    name /= parts[at];
  return name;
}

bool names_tests(const std::string& word) {
  return locate(word).has_value();
}

Shard parse_shard(const std::string& text) {
  const auto parts = split(text, '/');
  if (parts.size() == 2) {
    Shard shard{"", parse_count(parts[0], 1, "--shard"), parse_count(parts[1], 1, "--shard")};
    if (shard.index <= shard.count && shard.count <= max_shards)
      return shard;
  }
  throw Error(fmt::format("--shard: '{}' is not I/N, with I from 1 to N and N at most {}", text,
                          max_shards));
}

void keep_shard(std::vector<Test>& tests, Shard& shard) {
  std::uint64_t digest = 0xcbf29ce484222325; // FNV-1a: the same on every machine.
  std::vector<Test> kept;
  for (std::size_t at = 0; at < tests.size(); ++at) {
    for (const unsigned char letter : tests[at].name + '\n')
      digest = (digest ^ letter) * 0x100000001b3;
    if (at % shard.count + 1 == shard.index)
      kept.push_back(std::move(tests[at]));
  }
  shard.selection = fmt::format("{:016x}", digest);
  tests = std::move(kept);
}

} // namespace cldbg
