#include "runner/device/workload.hpp"

#include "runner/device/load.hpp"

namespace cldbg {

void StagedJournal::enter(const std::string& stage, const std::string& kernel) {
  stage_ = stage;
  JournalWriter::enter(stage, kernel);
}

Workload::Workload(const RunOptions& options, StagedJournal& journal) {
  journal.enter("build");
  if (is_saved_program(options.file))
    saved.emplace(options.file);
  file = saved ? saved->kernel_file() : read_kernel_file(options.file);
  journal.enter("platform");
  if (options.debug)
    cldbg_serialize_work_items();
  device = open_device();
  journal.add(device.name);
}

Program Workload::make_program(const BuildSettings& settings, const BuildMode& mode) const {
  return saved ? load_program(device, *saved, settings, mode)
               : build_program(device, file, settings, mode);
}

} // namespace cldbg
