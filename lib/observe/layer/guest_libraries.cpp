#include "lib/observe/layer/guest_libraries.hpp"

#include "lib/base/support/cache.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/host/cldbg_host.h"

#include <cstdlib>
#include <cstring>

namespace cldbg {
namespace {

constexpr const char* linked_loader = "libOpenCL.so.1";
constexpr const char* opened_loader = "libOpenCL.so"; // The name that OpenCV and others dlopen.
constexpr const char* cxx_library = "libstdc++.so.6";
constexpr const char* stand_in = "cldbg-loader.so";

using Libraries = std::map<std::string, fs::path>;

// Where the dynamic linker finds the loader and the C++ library for PROGRAM. They are preloaded, so
// that they are listed even if the program loads them only later, as Python does. The shell answers
// for a program that is linked statically, and so for its children.
Libraries libraries_of(const fs::path& program) {
  const std::string names = std::string(linked_loader) + " " + opened_loader + " " + cxx_library;
  const ProcessResult listing = run_process({{"ldd", program, "/bin/sh"}, {{"LD_PRELOAD", names}}});
  Libraries found;
  for (const std::string_view line : split(listing.out, '\n')) {
    const std::size_t arrow = line.find(" => "), address = line.rfind(" (0x");
    if (arrow < address && address != line.npos)
      found.emplace(trim(line.substr(0, arrow)), line.substr(arrow + 4, address - arrow - 4));
  }
  return found;
}

bool has_layers(const fs::path& loader) {
  return read_bytes(loader, max_text_bytes).find("OPENCL_LAYERS") != std::string::npos;
}

// The names under which a program would get a loader without layers.
Libraries loaders_without_layers(const Libraries& libraries) {
  Libraries loaders;
  for (const char* name : {linked_loader, opened_loader}) {
    // A file that has both names is listed once.
    const auto found = libraries.find(libraries.contains(name) ? name : linked_loader);
    if (found != libraries.end() && !has_layers(found->second))
      loaders.emplace(name, fs::canonical(found->second));
  }
  return loaders;
}

// The dynamic linker splits LD_PRELOAD at blanks.
fs::path without_blanks(const fs::path& folder) {
  cldbg_error error;
  const std::unique_ptr<char, void (*)(void*)> plain(cldbg_plain_folder(folder.c_str(), &error),
                                                     std::free);
  if (!plain)
    throw Error(error.message);
  return plain.get();
}

// A folder in which cldbg-loader.so has the names of LOADERS. It is kept, as the program's children
// may outlive cldbg.
fs::path stand_in_folder(const Libraries& loaders) {
  Libraries links = {{"real-loader", loaders.rbegin()->second},
                     {stand_in, tools_folder() / stand_in}};
  for (const auto& [name, file] : loaders)
    links[name] = stand_in;
  std::string content;
  for (const auto& [name, target] : links)
    content += name + target.string();
  const fs::path folder =
      cache_folder("loaders") / std::to_string(std::hash<std::string>{}(content));
  fs::create_directory(folder);
  for (const auto& [name, target] : links) {
    std::error_code failure;
    fs::create_symlink(target, folder / name, failure);
    if (failure && failure != std::errc::file_exists)
      throw Error((folder / name).string() + ": " + failure.message());
  }
  return without_blanks(folder);
}

// Each release of libstdc++ has a higher number in its file's name, and all symbols of the last.
bool is_newer(const fs::path& library, const fs::path& other) {
  return strverscmp(fs::canonical(library).filename().c_str(),
                    fs::canonical(other).filename().c_str()) > 0;
}

void put_first(Environment& variables, const char* list, const std::string& item) {
  const char* inherited = std::getenv(list);
  const std::string rest = variables.contains(list) ? variables[list] : inherited ? inherited : "";
  variables[list] = rest.empty() ? item : item + ":" + rest;
}

} // namespace

Environment library_environment(const std::string& program, const DeviceChoice& choice) {
  const Libraries libraries = libraries_of(fs::canonical(find_program(program).value_or(program)));
  Environment variables;
  if (const Libraries loaders = loaders_without_layers(libraries); !loaders.empty()) {
    const fs::path folder = stand_in_folder(loaders);
    put_first(variables, "LD_LIBRARY_PATH", folder);
    put_first(variables, "LD_PRELOAD", folder / stand_in);
  }

  const fs::path own = choice.runtime.empty() ? "" : find_runtime(choice.runtime).library_folder();
  if (!own.empty() && fs::exists(own / cxx_library) && libraries.contains(cxx_library) &&
      is_newer(own / cxx_library, libraries.at(cxx_library)))
    put_first(variables, "LD_PRELOAD", without_blanks(own) / cxx_library);

  // Else a program that was built with AddressSanitizer refuses to start after any other library.
  if (variables.contains("LD_PRELOAD"))
    put_first(variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
  return variables;
}

} // namespace cldbg
