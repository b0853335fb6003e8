#include "lib/opencl/source/inspect/clang_files.hpp"

#include "lib/base/support/error.hpp"
#include "lib/opencl/source/inspect/unit.hpp"

#include <dlfcn.h>

namespace cldbg {
namespace {

std::string full_version() {
  const std::string banner = take(clang_getClangVersion());
  const std::size_t start = banner.find("version ") + std::string_view("version ").size();
  return banner.substr(start, banner.find_first_not_of("0123456789.", start) - start);
}

std::string major_version() {
  return full_version().substr(0, full_version().find('.'));
}

// libclang looks for its files relative to itself, but distributions move the library.
std::vector<fs::path> library_folders() {
  Dl_info library = {};
  dladdr(dlsym(RTLD_NEXT, "clang_createIndex"), &library);
  const fs::path beside =
      fs::weakly_canonical(library.dli_fname ? library.dli_fname : "").parent_path();
  return {beside, beside / ".." / ("llvm-" + major_version()) / "lib", beside / "../lib"};
}

} // namespace

fs::path clang_headers() {
  for (const fs::path& lib : library_folders())
    for (const std::string& name : {full_version(), major_version()})
      if (fs::exists(lib / "clang" / name / "include/opencl-c-base.h"))
        return lib / "clang" / name / "include";
  throw Error("libclang " + full_version() +
              " lacks its header opencl-c-base.h (Debian package: libclang-common-" +
              major_version() + "-dev)");
}

fs::path clang_program() {
  for (const std::string& name : {"clang-" + major_version(), std::string("clang")})
    for (const fs::path& lib : library_folders())
      if (fs::exists(lib / "../bin" / name))
        return lib / "../bin" / name;
  throw Error("libclang " + full_version() + " lacks its program clang (Debian package: clang-" +
              major_version() + ")");
}

} // namespace cldbg
