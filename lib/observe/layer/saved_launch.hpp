// A launch of the program's, as a folder that "cldbg run" repeats.
#pragma once

#include "lib/observe/layer/capture_layer.hpp"
#include "lib/observe/layer/launch_call.hpp"

namespace cldbg::layer {

class SavedLaunch {
public:
  // Saves nothing yet. Throws Error with the reason if the launch could not be repeated.
  explicit SavedLaunch(const LaunchCall& call);

  const Launch& launch() const { return launch_; }
  const std::shared_ptr<const ReplaySource>& source() const { return source_; }
  const SourceFunction& signature() const { return *signature_; }
  const std::vector<CapturedArgument>& arguments() const { return arguments_; }

  // Copies, on the device, what the kernel may change, so that save_input can come after a launch.
  // The next launch's copies take their place.
  void back_up();
  void restore() const;

  // Returns the file to run, from the capture's folder. All but the expected output is then
  // saved, as the kernel may crash.
  fs::path save_input();
  void save_output(cl_event launched);
  std::uint64_t bytes() const { return bytes_; }
  // Empty until save_input has made it.
  const fs::path& folder() const { return folder_; }

private:
  bool is_spirv() const { return !source_->spirv.empty(); }
  void save_launch() const;
  std::string save(const std::string& file, const std::string& content) const;

  const LaunchCall& call_;
  Launch launch_;
  std::shared_ptr<const ReplaySource> source_;
  const SourceFunction* signature_;
  std::vector<CapturedArgument> arguments_;
  std::vector<cl_mem> backups_; // Empty, or one for each argument, which may be null.
  std::uint64_t bytes_ = 0;
  fs::path folder_;
};

} // namespace cldbg::layer
