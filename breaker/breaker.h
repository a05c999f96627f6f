#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/enum.h"
#include "core/fault.h"
#include "core/replicas.h"
#include "core/time.h"

namespace trimtab::breaker {

/// Their positions, from 0, are the values of the `trimtab_breaker_state` gauge.
BOOST_DEFINE_FIXED_ENUM_CLASS(State, std::uint8_t, closed, suspect, open, recovering)
enum class Action : std::uint8_t { freeze, max, fallback, webhook };

/// Whether the action is in force.
constexpr bool is_tripped(State state) {
  return state == State::open || state == State::recovering;
}

struct Settings {
  Action action = Action::freeze;
  /// The faults that can open it.
  FaultSet on = ~only(FaultKind::jump);
  /// For `fallback`.
  Replicas replicas = 0;
  /// For `webhook`.
  std::string url;
  int trip_after = 3;
  int close_after = 3;

  bool operator==(const Settings&) const = default;
};

/// Whether one target's readings are trusted, from the run of its clean and faulty cycles.
class Breaker {
 public:
  /// For a cycle with a fault. `faults` are those that count, and so may be none.
  void record_faults(FaultSet faults, const Settings& settings, Instant now);
  /// After that, with those of them that are about the load.
  void record_load_faults(FaultSet faults, const Settings& settings);
  /// If this closes it after more than a blip, returns how long it was not closed; otherwise zero.
  Duration record_clean(const Settings& settings, Instant now);

  State state() const { return state_; }
  bool tripped() const { return is_tripped(state_); }
  /// Bad data about the load would have opened it by itself.
  bool tripped_by_load(const Settings& settings) const { return load_cycles_ >= settings.trip_after; }

 private:
  State state_ = State::closed;
  /// Since it was last closed: cycles with a fault in `on`, with any but a jump, and with one in `on` about
  /// the load.
  int tripping_cycles_ = 0;
  int blind_cycles_ = 0;
  int load_cycles_ = 0;
  int clean_in_a_row_ = 0;
  Instant first_fault_;
};

}  // namespace trimtab::breaker
