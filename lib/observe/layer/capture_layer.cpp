#include "lib/observe/layer/capture_layer.hpp"

#include "lib/observe/layer/calls.hpp"
#include "lib/observe/layer/launch_checks.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <fmt/core.h>
#include <set>

namespace cldbg::layer {
namespace {

CaptureSettings& given_settings = immortal<CaptureSettings>();

// A search must not fill the disk with one line for each launch.
void add_once(const CaptureLog::Entry& entry) {
  static std::mutex mutex;
  static auto& added = immortal<std::set<CaptureLog::Entry>>();
  const std::lock_guard lock(mutex);
  if (added.insert(entry).second)
    CaptureLog(given_settings.folder).add(entry);
}

} // namespace

const CaptureSettings& capture_settings() {
  return given_settings;
}

void miss(const std::string& subject, const std::exception& cause) {
  try {
    if (given_settings.task == CaptureSettings::Task::save)
      CaptureLog(given_settings.folder).add({"missed", subject, cause.what()});
    else
      add_once({"missed", subject, cause.what()});
    if (!dynamic_cast<const LeftOut*>(&cause))
      add_once({"failed", subject, ""});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cldbg: %s is not captured: %s\n", subject.c_str(), failure.what());
  }
}

void reserve(std::uint64_t bytes) {
  if (!CaptureLog(given_settings.folder).reserve(bytes, given_settings.max_bytes))
    throw LeftOut("it would exceed --max-size, " + std::to_string(given_settings.max_bytes) +
                  " bytes");
}

void note_examined(const std::string& kernel) {
  CaptureLog(given_settings.folder).add({"examined", kernel, ""});
}

void note_unfit(const std::string& kernel, const std::string& reason) {
  add_once({"unfit", kernel, reason});
}

void note_device_of(cl_command_queue queue) {
  auto* device = ask<cl_device_id>(next.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  add_once(
      {"device",
       ask_text(next.clGetPlatformInfo, cldbg_device_platform(device, nullptr), CL_PLATFORM_NAME),
       ask_text(next.clGetDeviceInfo, device, CL_DEVICE_NAME)});
}

void report_mistake(const Mistake& mistake) {
  try {
    if (given_settings.task == CaptureSettings::Task::check)
      count_mistake(mistake);
    else if (is_new(mistake))
      CaptureLog(given_settings.folder).add({"mistake", mistake.kind, mistake.description});
  } catch (const std::exception&) {
    std::fprintf(stderr, "cldbg: %s\n", mistake.description.c_str());
  }
}

fs::path new_program_folder() {
  static std::atomic<std::uint64_t> last_number;
  fs::path folder;
  do
    folder = given_settings.folder / "programs" / fmt::format("{:04}", ++last_number);
  while (!fs::create_directories(folder));
  return folder;
}

// Each process counts its own launches.
fs::path new_launch_folder(std::uint64_t number) {
  const fs::path launches = given_settings.folder / "launches";
  fs::path folder = launches / fmt::format("{:04}", number);
  for (unsigned process = 2; !fs::create_directories(folder); ++process)
    folder = launches / fmt::format("{:04}-{}", number, process);
  return folder;
}

bool install(cl_icd_dispatch& table) {
  try {
    const char* text = std::getenv(CaptureSettings::variable);
    given_settings = CaptureSettings::decode(text ? text : "");
    CaptureLog(given_settings.folder).add({"loaded", "", ""});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cldbg: nothing is captured: %s\n", failure.what());
    return false;
  }
  install_capture_programs(table);
  install_capture_launches(table);
  return true;
}

} // namespace cldbg::layer
