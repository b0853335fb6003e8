#include "lib/layer/capture_layer.hpp"

#include "lib/support/error.hpp"

#include <cstdio>
#include <cstdlib>

namespace cldbg::layer {
namespace {

CaptureSettings& settings = immortal<CaptureSettings>();

} // namespace

const CaptureSettings& capture_settings() {
  return settings;
}

void miss(const std::string& subject, const std::string& cause) {
  try {
    CaptureLog(settings.folder).add({"missed", subject, cause});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cldbg: %s is not captured: %s\n", subject.c_str(), failure.what());
  }
}

void reserve(std::uint64_t bytes) {
  if (!CaptureLog(settings.folder).reserve(bytes, settings.max_bytes))
    throw Error("it would exceed --max-size, " + std::to_string(settings.max_bytes) + " bytes");
}

fs::path new_folder(const std::string& kind) {
  static std::mutex mutex;
  static auto& last_number = immortal<std::map<std::string, unsigned>>();
  const std::lock_guard lock(mutex);
  fs::create_directories(settings.folder / kind);
  for (;;) {
    char number[16];
    std::snprintf(number, sizeof number, "%04u", ++last_number[kind]);
    if (fs::create_directory(settings.folder / kind / number))
      return fs::path(kind) / number;
  }
}

void install(cl_icd_dispatch& table) {
  try {
    const char* text = std::getenv(CaptureSettings::variable);
    settings = CaptureSettings::decode(text ? text : "");
    CaptureLog(settings.folder).add({"loaded", "", ""});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cldbg: nothing is captured: %s\n", failure.what());
    return;
  }
  install_capture_programs(table);
  install_capture_kernels(table);
  install_capture_launches(table);
}

} // namespace cldbg::layer
