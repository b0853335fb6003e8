#pragma once

#include "lib/harness/driver/job.hpp"

namespace cldbg {

struct Selection {
  std::vector<std::string> paths;    // None: cldbg's own suite.
  std::vector<std::string> filters;  // A test's name must hold one of these shell patterns,
  std::vector<std::string> excludes; // and none of these.
};

// The tests in order of name. Throws Error if there is none, or with every faulty kernel's message.
std::vector<Test> select_tests(const Selection& selection);

// The files that PATHS name, and those in their folders that IS_WANTED accepts, each under the name
// that it would have as a test. Throws Error for a folder with none, and says that it LACKS them.
using FileFilter = std::function<bool(const std::filesystem::path&)>;
std::map<std::string, std::filesystem::path> find_files(const std::vector<std::string>& paths,
                                                        const FileFilter& is_wanted,
                                                        const std::string& lacks);

// The end of a path, with COUNT parts if it has so many.
std::string last_parts(const std::filesystem::path& file, std::size_t count);

// Whether the word could stand in Selection::paths.
bool names_tests(const std::string& word);

// Reads "I/N".
Shard parse_shard(const std::string& text);

// Keeps the shard's tests, and sets its selection to a digest of all their names.
void keep_shard(std::vector<Test>& tests, Shard& shard);

} // namespace cldbg
