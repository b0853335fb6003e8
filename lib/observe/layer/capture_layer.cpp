#include "lib/observe/layer/capture_layer.hpp"

#include "lib/base/support/error.hpp"

#include <cstdio>
#include <cstdlib>

namespace cldbg::layer {
namespace {

CaptureSettings& given_settings = immortal<CaptureSettings>();

} // namespace

const CaptureSettings& capture_settings() {
  return given_settings;
}

void miss(const std::string& subject, const std::exception& cause) {
  try {
    const CaptureLog log(given_settings.folder);
    log.add({"missed", subject, cause.what()});
    if (!dynamic_cast<const LeftOut*>(&cause))
      log.add({"failed", subject, ""});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cldbg: %s is not captured: %s\n", subject.c_str(), failure.what());
  }
}

void reserve(std::uint64_t bytes) {
  if (!CaptureLog(given_settings.folder).reserve(bytes, given_settings.max_bytes))
    throw LeftOut("it would exceed --max-size, " + std::to_string(given_settings.max_bytes) +
                  " bytes");
}

fs::path new_folder(const std::string& kind) {
  static std::mutex mutex;
  static auto& last_number = immortal<std::map<std::string, unsigned>>();
  const std::lock_guard lock(mutex);
  fs::create_directories(given_settings.folder / kind);
  for (;;) {
    char number[16];
    std::snprintf(number, sizeof number, "%04u", ++last_number[kind]);
    if (fs::create_directory(given_settings.folder / kind / number))
      return fs::path(kind) / number;
  }
}

void install(cl_icd_dispatch& table) {
  try {
    const char* text = std::getenv(CaptureSettings::variable);
    given_settings = CaptureSettings::decode(text ? text : "");
    CaptureLog(given_settings.folder).add({"loaded", "", ""});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cldbg: nothing is captured: %s\n", failure.what());
    return;
  }
  install_capture_programs(table);
  install_capture_kernels(table);
  install_capture_launches(table);
}

} // namespace cldbg::layer
