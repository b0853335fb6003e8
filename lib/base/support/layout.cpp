#include "lib/base/support/layout.hpp"

namespace cldbg {
namespace {

namespace fs = std::filesystem;

fs::path own_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path();
}

// Installed folders are found by their distance from the program, so that a prefix can be moved.
fs::path installed(const fs::path& configured) {
  const fs::path here = own_folder();
  const char* own = fs::exists(here / "toolchain.tcl") ? CLDBG_TOOLSDIR : CLDBG_BINDIR;
  const fs::path found = fs::weakly_canonical(here / configured.lexically_relative(own));
  return fs::exists(found) ? found : configured;
}

bool in_build_tree() {
  return fs::is_symlink(own_folder() / "source-tree");
}

} // namespace

fs::path tools_folder() {
  return in_build_tree() ? own_folder() : installed(CLDBG_TOOLSDIR);
}

fs::path data_folder() {
  return in_build_tree() ? fs::canonical(own_folder() / "source-tree") : installed(CLDBG_DATADIR);
}

} // namespace cldbg
