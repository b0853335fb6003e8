// The buffers and images of a launch that is recorded. Each of its runs starts from their first
// contents, and what the runs leave in them is compared.
#pragma once

#include "lib/observe/recording/log_plan.hpp"
#include "runner/device/step.hpp"

namespace cldbg {

class WatchedMemory {
public:
  // It notes their present contents as the first. LAUNCH must outlive it.
  explicit WatchedMemory(const BoundLaunch& launch);

  void note_plain_run() { keep_changes(&Watched::plain); }
  // The groups before the recorded one have run.
  void note_earlier_groups() { keep_changes(&Watched::before_group); }
  void restore(bool to_before_group = false) const;

  // Of the plain run. The last means the images of halves that it has changed.
  enum class Where { before_run, after_run, in_written_halves };
  // "in[3]", if that holds the NaN or the infinity that is sought.
  std::optional<std::string> element_with(const recording::Search& search, Where where) const;

  // For each parameter, the size of its buffer, or 0.
  Sizes buffer_sizes() const;
  // Returns the region behind each pointer parameter.
  std::map<recording::Id, recording::Id>
  add_regions(recording::Program& program, const std::vector<recording::KernelParameter>& planned);
  // The smallest first, within ROOM bytes.
  void keep_contents(recording::Recording& recording, std::uint64_t room);
  void add_earlier_changes(recording::Program& program) const;
  // The present contents are those after every group.
  void note_other_groups(recording::Recording& recording) const;
  // Compares the present contents with the plain run's. RUN_PLAINLY is for a second such run.
  void judge(recording::Recording& recording, const std::function<void()>& run_plainly) const;

private:
  // A buffer or an image, however many parameters it is passed as.
  struct Watched {
    const Memory* memory;
    std::size_t parameter; // The first of those.
    std::string first;
    std::optional<std::string> plain;        // Its contents after the plain run, if those differ.
    std::optional<std::string> before_group; // Likewise.
    recording::Id region = recording::none;

    std::string_view after_plain_run() const { return plain ? *plain : first; }
  };

  void keep_changes(std::optional<std::string> Watched::*place);
  Watched* find(const Memory* memory);
  std::optional<recording::OutputChange> change_in(const Watched& watched) const;

  const BoundLaunch& launch_;
  const std::vector<SourceParameter>& parameters_;
  std::vector<Watched> watched_;
};

} // namespace cldbg
