#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "test/promises/engine_adapter.h"
#include "test/promises/story.h"

namespace trimtab::promises {

/// What a cycle of the ending is for.
enum class Checkpoint : std::uint8_t {
  none,
  /// It only lets time pass under a steady load, so no time is spent on checking it.
  waiting,
  /// One of the last under the steady load.
  settled,
  /// The last in which the load asks for the scale-up that is not applied.
  still_unapplied,
  /// `settle` has passed since the load dropped again.
  load_has_dropped,
};

/// A write as it was ordered.
struct Write {
  Replicas count = 0;
  /// The workload, as the watch had last shown it.
  Replicas from = 0;
  bool paused = false;
  bool parked = false;

  bool watch_is_lost = false;
  bool by_leader = false;
  /// An earlier write to the workload had not ended.
  bool overlaps = false;
  rules::Snapshot::Entry decision;
};

/// One cycle of one workload, as it looked from outside.
struct Frame {
  /// The one in force.
  Setting setting;
  /// Both are `none` if they happened to another workload.
  Trouble trouble = Trouble::none;
  Event event = Event::none;
  Checkpoint checkpoint = Checkpoint::none;
  Instant time;
  double load = 0;

  /// What the configuration gives this workload.
  Replicas min = 0;
  Replicas max = 0;
  /// A rule names it, so it is a target whether or not it exists.
  bool is_named = true;
  bool exists = true;
  /// It has moved between fleets, and this is no later than the first cycle that can show it.
  bool is_moving = false;
  /// What `current` showed, or would have shown. With a lost watch, these are the last that were known.
  Replicas shown = 0;
  Replicas ready = 0;
  bool paused = false;
  bool parked = false;
  /// The count that an operator gave it just before this cycle.
  std::optional<Replicas> scaled_by_hand;
  /// What it had after the HPA's turn, or the writes.
  Replicas replicas = 0;

  /// Of the instance that leads. Null if that has no such target.
  rules::Snapshot::Entry decision;
  bool retired = false;
  std::vector<Write> writes;
  bool write_is_under_way = false;
  bool write_failed = false;
  /// After a reload, a restart or a change of leader: what was desired in this cycle before it, and the lower
  /// of that and what an instance desires that has never been restarted. Otherwise -1.
  Replicas desired_before = -1;
  Replicas undisturbed = -1;
  /// Of a bystander, once another workload has had trouble: its decision in the story without that trouble.
  rules::Snapshot::Entry without_trouble;

  /// -1 if there is none.
  Replicas desired() const { return decision && decision->counts ? decision->counts->desired : -1; }
  /// Prometheus or the watch can say which workloads exist, and what their counts are.
  bool is_listed() const {
    return trouble != Trouble::dead_current && (trouble != Trouble::outage || setting.is_watched());
  }
  bool is_readable() const { return exists && is_listed(); }
  bool is_new_process() const { return is_restart(event) || event == Event::change_of_leader; }
};

struct Timeline {
  std::string name;
  /// Of one replica, if it is a pool's variant; otherwise 0.
  int capacity = 0;
  std::vector<Frame> frames;
};

/// What happened in a story.
struct Recording {
  std::vector<Timeline> workloads;
  /// One for each cycle.
  std::vector<std::optional<PoolDecision>> pool;
};

}  // namespace trimtab::promises
