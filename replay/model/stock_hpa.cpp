#include "replay/model/stock_hpa.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;

constexpr Duration sync_period = 15s;
constexpr Duration scale_down_window = 5min;
constexpr double tolerance = 0.1;
constexpr double most = std::numeric_limits<Replicas>::max();

/// A quantity is a whole number of thousandths. The slack is for 0.85 * 1000, which is not quite 850.
double thousandths(double value) {
  return std::ceil(value * 1000 * (1 - 1e-15));
}

Replicas propose(const StockHpa::Metric& metric, double value, const Workload& workload) {
  // The adapters in common use pass NaN on as 0, and the controller takes a negative sum for an overflow.
  const double usage = value < 0 ? HUGE_VAL : thousandths(std::isnan(value) ? 0 : value);
  const double goal = thousandths(metric.goal);
  const bool average = metric.kind == StockHpa::Kind::total;
  const double ratio = usage / (average ? goal * workload.count() : goal);
  if (ratio >= 1 - tolerance && ratio <= 1 + tolerance) {
    return workload.count();
  }
  return static_cast<Replicas>(std::fmin(std::ceil(average ? usage / goal : ratio * workload.ready()), most));
}

}  // namespace

StockHpa::StockHpa(Replicas current, Instant now) : next_sync_(now) {
  recommendations_.record(now, current);
}

void StockHpa::run(std::span<const Metric> metrics, rules::Bounds bounds, Instant now, Workload& workload) {
  bounds = {std::max(bounds.min, 1), std::max(bounds.max, 1)};
  for (; next_sync_ <= now; next_sync_ += sync_period) {
    workload.scale(reconcile(metrics, bounds, workload), now);
  }
}

Replicas StockHpa::reconcile(std::span<const Metric> metrics, rules::Bounds bounds,
                             const Workload& workload) {
  const Replicas current = workload.count();
  if (current < bounds.min || current > bounds.max) {
    return std::clamp(current, bounds.min, bounds.max);
  }
  std::optional<Replicas> proposal;
  bool some_failed = false;
  for (const Metric& metric : metrics) {
    if (metric.value) {
      proposal = std::max(proposal.value_or(0), propose(metric, *metric.value, workload));
    } else {
      some_failed = true;
    }
  }
  if (!proposal || (some_failed && *proposal < current)) {
    return current;
  }
  recommendations_.forget_up_to(next_sync_ - scale_down_window);
  recommendations_.record(next_sync_, *proposal);
  return std::clamp(recommendations_.extreme().value_or(current), bounds.min,
                    std::min(bounds.max, std::max(2 * current, 4)));
}

}  // namespace trimtab::replay
