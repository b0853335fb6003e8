// All that a replay can visit. Work-items have no order between two barriers, so a moment
// belongs to one work-item, and there is none for the whole group.
#pragma once

#include "lib/debug/replay/track.hpp"

namespace cldbg::replay {

// A time in the history of one work-item.
struct Moment {
  std::size_t work_item = 0;
  Id footprint = 0;
  bool operator==(const Moment&) const = default;
};

class Timeline {
public:
  // Reads the recording, and builds its skeleton in FOLDER. Throws Error.
  Timeline(const std::filesystem::path& file, const std::filesystem::path& folder);

  const recording::Recording& recording() const { return recording_; }
  const recording::Program& program() const { return recording_.program; }
  const Skeleton& skeleton() const { return skeleton_; }
  std::size_t phase_count() const { return phase_count_; }

  const Track& track(std::size_t work_item) const;
  const Footprint& footprint(Moment moment) const {
    return track(moment.work_item).footprints[moment.footprint];
  }
  std::size_t phase(Moment moment) const {
    return track(moment.work_item).phase_of(moment.footprint);
  }
  const Skeleton::Function& function(const Footprint& footprint) const;
  bool is_entry(const Footprint& footprint) const {
    return footprint.pc() == function(footprint).entry;
  }
  // The "leave" event, if a function has just returned a value.
  const recording::Event* result(Moment moment) const;

  // Where a replay of this work-item opens: at the statement that the recorder was asked to find,
  // or else at the first.
  Moment opening(std::size_t work_item) const;
  // The start of the last line that this call of the function ran and that lies above the present
  // one. Nothing if there is none.
  std::optional<Moment> last_line_above(Moment moment) const;
  // The same place in another work-item: between the same barriers, through the same calls, in the
  // same pass of each loop, and after as many earlier visits in that pass. Nothing if it has none.
  std::optional<Moment> counterpart(Moment moment, std::size_t work_item) const;
  // The counterpart; or else a visit to the place, the last in this phase or the first at all.
  std::optional<Moment> nearest_visit(Moment moment, std::size_t work_item) const;

private:
  std::vector<Id> visits(Moment place, std::size_t work_item, std::size_t first_phase,
                         std::size_t end_phase) const;
  std::vector<Id> visits_in_pass(Moment place, std::size_t work_item) const;

  recording::Recording recording_;
  Skeleton skeleton_;
  std::size_t phase_count_ = 0;
  mutable std::vector<std::optional<Track>> tracks_; // Each is made when it is first needed.
};

} // namespace cldbg::replay
