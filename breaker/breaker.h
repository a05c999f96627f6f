#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/fault.h"
#include "core/replicas.h"
#include "core/time.h"

namespace trimtab::breaker {

/// The numbers are the values of the `trimtab_breaker_state` gauge.
enum class State : std::uint8_t { closed = 0, suspect = 1, open = 2, recovering = 3 };
enum class Action : std::uint8_t { freeze, max, fallback, webhook };

inline constexpr std::array<std::string_view, 4> state_names{"closed", "suspect", "open", "recovering"};

std::string_view name(State state);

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
};

/// Whether one target's readings are trusted, from the run of its clean and faulty cycles.
class Breaker {
 public:
  void record_faults(FaultSet faults, const Settings& settings, Instant now);
  /// If this closes it after more than a blip, returns how long it was not closed; otherwise zero.
  Duration record_clean(const Settings& settings, Instant now);

  State state() const { return state_; }
  bool tripped() const { return is_tripped(state_); }

 private:
  State state_ = State::closed;
  /// Since it was last closed: cycles with a fault in `on`, and with any but a jump.
  int tripping_cycles_ = 0;
  int blind_cycles_ = 0;
  int clean_in_a_row_ = 0;
  Instant first_fault_;
};

}  // namespace trimtab::breaker
