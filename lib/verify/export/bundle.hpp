#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace cldbg::exported {

// The files of an export. Nothing is written until all of them are known.
class Bundle {
public:
  // PATH is relative. Throws Error if the bundle has other content there.
  void add(const std::filesystem::path& path, const std::string& content);
  // One of the files in lib/verify/export/support.
  void add_support(const std::string& name);

  // Throws Error, before it writes anything, if a file in FOLDER differs and may not be replaced.
  void write(const std::filesystem::path& folder, bool may_replace) const;

  std::vector<std::string> paths() const;

  std::vector<std::string> notes;      // What was left out, and why.
  std::set<std::string> plain_c_tests; // The paths of the scripts that need no OpenCL.

private:
  std::map<std::filesystem::path, std::string> files_;
};

// TEXT as a file's name that needs no quoting in make, Tcl, a shell or gdb.
std::string plain_name(std::string text);

// The text of one of the files in lib/verify/export/support.
std::string support_text(const std::string& name);

} // namespace cldbg::exported
