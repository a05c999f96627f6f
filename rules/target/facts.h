#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "rules/observation/observation.h"
#include "rules/target/history.h"
#include "rules/target/readings.h"

namespace trimtab::rules {

/// What the parts of screening work on: `next` is filled in, and `previous` is null in the first cycle.
struct Screening {
  const Observation& observation;
  const Readings* previous;
  Readings& next;

  /// At most one interval, so that a pause confirms nothing; zero if the cycle is being run again.
  Duration elapsed() const;
  /// Null if the last cycle had none of that name.
  const SignalReading* earlier_signal(std::string_view name) const;
  /// Carries on the last accepted value and the counts of faults.
  void follow(Reading& reading, const Reading* earlier) const;
};

/// How far the workload is from having pods that report.
enum class Pods : std::uint8_t { running, starting, none };

/// After a reload, a target's name can stand for another workload, whose count has another past.
bool is_another_workload(const Observation& observation, const Readings* previous);

/// The workload, its annotations, its pause and its version state. What cannot be had now stays as it was in
/// `earlier`, which may be null.
void read_workload(const Screening& screening, const Readings* earlier);
void read_current(const Screening& screening);
/// The other facts, and a pool's variants.
void read_checks(const Screening& screening);
/// `history` is null until the count has been read.
void read_bounds(const Screening& screening, const History* history);
Pods assess_pods(const Readings& readings, const History* history, std::optional<Instant>& last_without_pods);
/// Ends the reading of the checks: those that go with the pods are no fault while there are none.
void excuse_checks(const Screening& screening, Pods pods);

/// `last` with its workload as it is now, and with the facts and bounds that follow from that. None if
/// nothing has changed that bears on the count.
std::optional<Readings> reread_workload(const Readings& last, const WorkloadUpdate& update);

inline bool is_fault(const Verdict& verdict, FaultKind kind) {
  return !verdict && verdict.error().kind == kind;
}

inline bool has_no_data(const Verdict& verdict) {
  return is_fault(verdict, FaultKind::empty) || is_fault(verdict, FaultKind::nan);
}

/// `on_empty` and `or vector(0)` give a value just as well where the store has lost its data.
inline bool shows_stored_series(const Signal& signal, const SignalObservation& observed) {
  if (signal.saturation) {
    return observed.measured.verdict.has_value();
  }
  return observed.has_series && (!signal.query.answers_without_data || observed.measured.verdict != 0.0);
}

inline Reading make_reading(std::string_view name, Verdict verdict,
                            ReadingStatus if_fault = ReadingStatus::faulty) {
  const ReadingStatus status = verdict ? ReadingStatus::believed : if_fault;
  return {name, std::move(verdict), status};
}

}  // namespace trimtab::rules
