#include "breaker/screen.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "core/replicas.h"
#include "core/text.h"

namespace trimtab::breaker {
namespace {

Verdict judge_value(double value, const Screen& screen) {
  if (std::isnan(value)) {
    return screen.on_nan ? Verdict(*screen.on_nan) : make_fault(FaultKind::nan, "the value is NaN");
  }
  if (std::isinf(value)) {
    return make_fault(FaultKind::infinite, "the value is " + format_number(value));
  }
  if (value < screen.lowest || value > screen.highest) {
    return make_fault(FaultKind::out_of_range,
                      fmt::format("{} is outside [{}, {}]", format_number(value),
                                  format_number(screen.lowest), format_number(screen.highest)));
  }
  return value;
}

/// Finite parts can add up to infinity.
Verdict judge_total(double total) {
  return judge_value(total, {.lowest = -HUGE_VAL, .highest = HUGE_VAL});
}

Verdict judge_reduced(std::span<const double> values, const Screen& screen, Reduce reduce) {
  Verdict result = judge_value(values.front(), screen);
  for (const double value : values.subspan(1)) {
    result = result.and_then([&](double so_far) {
      return judge_value(value, screen).and_then([&](double next) { return combine(so_far, next, reduce); });
    });
  }
  return result.and_then([&](double total) {
    return judge_total(reduce == Reduce::avg ? total / static_cast<double>(values.size()) : total);
  });
}

}  // namespace

double combine(double left, double right, Reduce reduce) {
  if (reduce == Reduce::max || reduce == Reduce::min) {
    return reduce == Reduce::max ? std::max(left, right) : std::min(left, right);
  }
  return left + right;
}

Verdict judge(std::span<const double> values, const Screen& screen) {
  if (values.empty()) {
    return screen.on_empty ? Verdict(*screen.on_empty)
                           : make_fault(FaultKind::empty, "the result has no series for this target");
  }
  if (values.size() == 1) {
    return judge_value(values.front(), screen);
  }
  if (screen.reduce) {
    return judge_reduced(values, screen, *screen.reduce);
  }
  return make_fault(
      FaultKind::ambiguous,
      fmt::format("the result has {} series for this target, where one is needed", values.size()));
}

Measurement judge_pods(std::span<const double> values, const Screen& screen) {
  double sum = 0;
  std::size_t pods = 0;
  for (const double value : values) {
    if (const Verdict verdict = judge_value(value, screen)) {
      sum += *verdict;
      ++pods;
    }
  }
  return {pods > 0 ? judge_total(sum) : judge(values.first(std::min<std::size_t>(values.size(), 1)), screen),
          pods};
}

Verdict judge_count(Verdict verdict) {
  if (verdict &&
      (*verdict < 0 || *verdict > std::numeric_limits<Replicas>::max() || *verdict != std::floor(*verdict))) {
    return make_fault(FaultKind::out_of_range, fmt::format("{} is not a count of replicas", *verdict));
  }
  return verdict;
}

std::optional<Fault> judge_age(std::span<const double> timestamps, Duration max_age, WallTime now) {
  double newest = NAN;
  for (const double timestamp : timestamps) {
    newest = std::fmax(newest, timestamp);
  }
  const double age = to_seconds(now.time_since_epoch()) - newest;
  if (std::abs(age) <= to_seconds(max_age)) {
    return std::nullopt;
  }
  if (std::isnan(age)) {
    return Fault{FaultKind::stale, "`timestamp` gives no time for it"};
  }
  if (age < 0) {
    return Fault{FaultKind::out_of_range,
                 fmt::format("`timestamp` is {}, which is in the future; it has to be in seconds",
                             format_number(newest))};
  }
  return Fault{FaultKind::stale, fmt::format("the newest sample is {} s old, and max_age is {}",
                                             format_number(age), format_duration(max_age))};
}

Verdict judge_guard(Verdict verdict, const GuardBounds& bounds) {
  if (verdict && bounds.above && *verdict > *bounds.above) {
    return make_fault(FaultKind::guard,
                      fmt::format("{} is above {}", format_number(*verdict), format_number(*bounds.above)));
  }
  if (verdict && bounds.below && *verdict < *bounds.below) {
    return make_fault(FaultKind::guard,
                      fmt::format("{} is below {}", format_number(*verdict), format_number(*bounds.below)));
  }
  return verdict;
}

}  // namespace trimtab::breaker
