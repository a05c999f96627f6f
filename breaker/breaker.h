#pragma once

#include <cstdint>
#include <string_view>

#include "core/time.h"

namespace trimtab::breaker {

/// The numbers are the values of the `trimtab_breaker_state` gauge.
enum class State : std::uint8_t { closed = 0, suspect = 1, open = 2, recovering = 3 };
enum class Action : std::uint8_t { freeze, max };

std::string_view name(State state);

struct Settings {
  Action action = Action::freeze;
  int trip_after = 3;
  int close_after = 3;
};

/// Whether one target's readings are trusted, from the run of its clean and faulty cycles.
class Breaker {
 public:
  void record_fault(const Settings& settings, Instant now);
  /// If this closes a breaker that had opened, returns how long it was not closed; otherwise zero.
  Duration record_clean(const Settings& settings, Instant now);

  State state() const { return state_; }
  /// Open or recovering: the action is in force.
  bool tripped() const { return state_ == State::open || state_ == State::recovering; }

 private:
  State state_ = State::closed;
  int faulty_cycles_ = 0;
  int clean_in_a_row_ = 0;
  Instant first_fault_;
};

}  // namespace trimtab::breaker
