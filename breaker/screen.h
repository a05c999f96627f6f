#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/fault.h"
#include "core/time.h"

namespace trimtab::breaker {

enum class Reduce : std::uint8_t { sum, max, min, avg };

/// For `avg` it is the sum, which has yet to be divided.
double combine(double left, double right, Reduce reduce);

/// What the values of one query have to be like.
struct Screen {
  double lowest = 0;
  double highest = 1e15;
  std::optional<Reduce> reduce;
  std::optional<double> on_empty;
  std::optional<double> on_nan;

  bool operator==(const Screen&) const = default;
};

/// Judges the values that one query gave for one target.
Verdict judge(std::span<const double> values, const Screen& screen);

struct Measurement {
  Verdict verdict;
  /// How many pods it is the sum of; 0 if it is no such sum.
  std::size_t pods = 0;
};

/// Adds up the good values, one a pod. It is a fault only if there is none.
Measurement judge_pods(std::span<const double> values, const Screen& screen);

/// Narrows a verdict to what can be a count of replicas.
Verdict judge_count(Verdict verdict);

/// From the Unix times of the samples behind a value, of which the newest counts.
std::optional<Fault> judge_age(std::span<const double> timestamps, Duration max_age, WallTime now);

struct GuardBounds {
  std::optional<double> above;
  std::optional<double> below;

  bool operator==(const GuardBounds&) const = default;
};

Verdict judge_guard(Verdict verdict, const GuardBounds& bounds);

}  // namespace trimtab::breaker
