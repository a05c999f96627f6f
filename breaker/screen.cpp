#include "breaker/screen.h"

#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "core/target_id.h"
#include "core/text.h"

namespace trimtab::breaker {
namespace {

Verdict judge_value(double value, const Screen& screen) {
  if (std::isnan(value)) {
    return fault(FaultKind::nan, "the value is NaN");
  }
  if (std::isinf(value)) {
    return fault(FaultKind::infinite, "the value is " + format_number(value));
  }
  if (value < screen.lowest || value > screen.highest) {
    return fault(FaultKind::out_of_range,
                 fmt::format("{} is outside [{}, {}]", format_number(value), format_number(screen.lowest),
                             format_number(screen.highest)));
  }
  return value;
}

}  // namespace

Verdict judge(std::span<const double> values, const Screen& screen) {
  if (values.empty()) {
    return fault(FaultKind::empty, "the result has no series for this target");
  }
  if (values.size() > 1) {
    return fault(FaultKind::ambiguous,
                 fmt::format("the result has {} series for this target, where one is needed", values.size()));
  }
  return judge_value(values.front(), screen);
}

Verdict judge_count(Verdict verdict) {
  if (verdict &&
      (*verdict < 0 || *verdict > std::numeric_limits<Replicas>::max() || *verdict != std::floor(*verdict))) {
    return fault(FaultKind::out_of_range, fmt::format("{} is not a count of replicas", *verdict));
  }
  return verdict;
}

}  // namespace trimtab::breaker
