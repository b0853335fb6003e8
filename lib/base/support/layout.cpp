#include "lib/base/support/layout.hpp"

#include <dlfcn.h>

namespace cldbg {
namespace {

namespace fs = std::filesystem;

// Empty in cldbg's own programs. It is found at once, as the host may leave the folder that a
// relative name starts from.
const fs::path& library_folder = *[] {
  Dl_info module = {};
  dladdr(reinterpret_cast<void*>(is_guest), &module);
  const fs::path file = module.dli_fname ? module.dli_fname : "";
  std::error_code ignored;
  return new fs::path(file.extension() == ".so" ? fs::canonical(file, ignored).parent_path() : "");
}();

fs::path own_folder() {
  return is_guest() ? library_folder : fs::read_symlink("/proc/self/exe").parent_path();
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

bool is_guest() {
  return !library_folder.empty();
}

fs::path tools_folder() {
  return in_build_tree() ? own_folder() : installed(CLDBG_TOOLSDIR);
}

fs::path data_folder() {
  return in_build_tree() ? fs::canonical(own_folder() / "source-tree") : installed(CLDBG_DATADIR);
}

} // namespace cldbg
