#include "runner/device/workload.hpp"

#include "lib/observe/layer/saved_capture.hpp"
#include "lib/opencl/launch/provenance.hpp"
#include "runner/device/declarations.hpp"
#include "runner/device/load.hpp"

namespace cldbg {

void StagedJournal::enter(const std::string& stage, const std::string& kernel) {
  stage_ = stage;
  JournalWriter::enter(stage, kernel);
}

Workload::Workload(const RunOptions& options, StagedJournal& journal) {
  journal.enter("build");
  if (!is_capture(options.file))
    read(options.file);
  journal.enter("platform");
  if (options.debug)
    cldbg_serialize_work_items();
  device = open_device();
  journal.add(device.name);
  if (const auto provenance = provenance_of(file); provenance && provenance->launch > 0)
    declare_launch_number(device, provenance->launch);
}

void Workload::read(const std::string& path) {
  saved.reset();
  if (is_saved_program(path))
    saved.emplace(path);
  file = saved ? saved->kernel_file() : read_kernel_file(path);
}

DeviceProgram Workload::make_program(const BuildSettings& settings, const BuildMode& mode) const {
  return saved ? load_program(device, *saved, settings, mode)
               : build_program(device, file, settings, mode);
}

} // namespace cldbg
