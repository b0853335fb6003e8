// All that a replay can visit. Work-items have no order between two barriers, so a point in time
// belongs to one work-item, and there is none for the whole group.
#pragma once

#include "lib/debug/replay/track.hpp"

namespace cldbg::replay {

struct Point {
  std::size_t work_item = 0;
  Id moment = 0;
  bool operator==(const Point&) const = default;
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
  const Moment& moment(Point point) const { return track(point.work_item).moments[point.moment]; }
  std::size_t phase(Point point) const { return track(point.work_item).phase_of(point.moment); }
  const Skeleton::Function& function(const Moment& moment) const;
  bool is_entry(const Moment& moment) const { return moment.pc() == function(moment).entry; }
  // The "leave" event, if a function has just returned a value.
  const recording::Event* result(Point point) const;

  // Where a replay of this work-item opens: at the statement that the recorder was asked to find,
  // or else at the first.
  Point opening(std::size_t work_item) const;
  // The start of the last line that this call of the function ran and that lies above the present
  // one. Nothing if there is none.
  std::optional<Point> last_line_above(Point point) const;
  // The same place in another work-item: between the same barriers, through the same calls, in the
  // same pass of each loop, and after as many earlier visits in that pass. Nothing if it has none.
  std::optional<Point> counterpart(Point point, std::size_t work_item) const;
  // The counterpart; or else a visit to the place, the last in this phase or the first at all.
  std::optional<Point> nearest_visit(Point point, std::size_t work_item) const;

private:
  std::vector<Id> visits(Point place, std::size_t work_item, std::size_t first_phase,
                         std::size_t end_phase) const;
  std::vector<Id> visits_in_pass(Point place, std::size_t work_item) const;

  recording::Recording recording_;
  Skeleton skeleton_;
  std::size_t phase_count_ = 0;
  mutable std::vector<std::optional<Track>> tracks_; // Each is made when it is first needed.
};

} // namespace cldbg::replay
