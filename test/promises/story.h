#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "core/enum.h"
#include "core/replicas.h"

namespace trimtab::promises {

/// The first three are scaled by an HPA. The others are watched, and Trimtab writes their counts.
BOOST_DEFINE_FIXED_ENUM_CLASS(Kind, std::uint8_t, named, fleet, zero, written, pool)

/// What lasts through an episode. With a watched workload, `dead_current` is a lost watch. `unapplied` is an
/// HPA that is stuck, or writes that fail.
BOOST_DEFINE_FIXED_ENUM_CLASS(Trouble, std::uint8_t, none, nan, infinite, negative, empty, ambiguous, spike,
                              unapplied, rollout, slow_writes, unready_pods, dead_second_signal, dead_current,
                              outage, no_lease)

/// What happens once, in an episode's first cycle. `recovery` undoes every deletion, pause and parking.
BOOST_DEFINE_FIXED_ENUM_CLASS(Event, std::uint8_t, none, manual_scaling, manual_zero, deletion, creation,
                              move_to_first_fleet, move_to_second_fleet, pause, resume, recovery, reload,
                              edit_bounds, edit_window, edit_override, edit_to_parked_workload, warm_restart,
                              cold_restart, change_of_leader)

/// The others happen to every workload at once.
inline bool is_of_one_workload(Trouble trouble) {
  return trouble <= Trouble::unready_pods;
}
inline bool is_of_one_workload(Event event) {
  return event <= Event::resume;
}
inline bool disturbs_the_process(Event event) {
  return event >= Event::reload;
}
inline bool is_edit(Event event) {
  return event >= Event::edit_bounds && event <= Event::edit_to_parked_workload;
}
inline bool is_restart(Event event) {
  return event == Event::warm_restart || event == Event::cold_restart;
}

inline constexpr int load_per_replica = 100;
/// Above every `max`, so that it never asks for a scale-down.
inline constexpr int webhook_advice = 50;
/// How much higher than the first fleet's their `max` is, which shows whose rule governs a target.
inline constexpr Replicas second_fleet_extra = 3;
inline constexpr Replicas override_extra = 7;

/// The configuration, and how the workloads behave.
struct Setting {
  Kind kind = Kind::named;
  Replicas start = 1;
  Replicas min = 1;
  Replicas max = 20;
  int window_cycles = 0;
  /// Replicas a cycle, both ways; 0 for no limit.
  int rate_limit = 0;
  /// Of the breaker: `freeze`, `max` or `fallback`.
  int action = 0;
  /// The HPA ignores changes of up to 10%.
  bool dead_band = false;
  /// In cycles, until `current` shows a count, or until the new pods of a watched workload are ready.
  int lag = 0;
  int idle_cycles = 2;

  /// The signals go with the pods, and `activity` tells of work.
  bool has_activity = false;
  /// A named target overrides the fleet for `web`.
  bool has_override = false;
  bool has_second_fleet = false;
  /// Both fleets list `api`.
  bool fleets_overlap = false;
  /// The fleets' `current` has `on_empty = 0`.
  bool empty_is_zero = false;
  /// The written workloads are a fleet.
  bool watches_fleet = false;
  /// The pool is named `web`, as the target beside it is.
  bool shares_name = false;
  bool has_forecast = false;
  /// How often the target `web` has been pointed at another workload.
  int replacements = 0;

  bool is_watched() const { return kind == Kind::written || kind == Kind::pool; }
  bool is_fleet() const { return kind == Kind::fleet || watches_fleet; }
  int forget_cycles() const { return is_watched() ? 0 : 4; }
  std::string web_workload() const {
    return "web" + std::string(static_cast<std::size_t>(replacements), 'x');
  }
  std::string toml() const;
};

/// A stretch of cycles under one load.
struct Episode {
  /// As a `subject`.
  static constexpr int all_workloads = -1;

  Trouble trouble = Trouble::none;
  Event event = Event::none;
  int cycles = 1;
  int load = 0;
  /// The count of a manual scaling. An edit takes its new values from it too.
  Replicas count = 1;
  /// Picks the workload that it happens to.
  int subject = 0;
};

/// What follows the episodes, for the promises about where a count ends up.
struct Ending {
  int steady_load = 0;
  /// After the steady load, a scale-up is not applied for so many cycles, and then the load drops. With 0,
  /// that is left out.
  int unapplied_cycles = 0;
  int unapplied_load = 0;
};

struct Story {
  Setting setting;
  std::vector<Episode> episodes;
  Ending ending;
};

/// The setting after an episode's event.
Setting edited(Setting setting, const Episode& episode);

std::ostream& operator<<(std::ostream& out, const Setting& setting);
std::ostream& operator<<(std::ostream& out, const Episode& episode);
/// On one line.
std::ostream& operator<<(std::ostream& out, const Story& story);

}  // namespace trimtab::promises
