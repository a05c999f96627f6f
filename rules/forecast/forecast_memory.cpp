#include "rules/forecast/forecast_memory.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "rules/target/recommendation.h"

namespace trimtab::rules {
namespace {

using std::chrono::minutes;

constexpr minutes longest_wait_for_history(10);
/// It doubles with each failure. After the last, the target has most of a week of its own.
constexpr minutes rest_after_failure(10);
constexpr int most_failures = 10;
constexpr std::size_t startups_kept = 3;
constexpr int longest_window = minutes_in_an_hour;

/// Bounds on one signal's load, in replicas.
struct LoadRange {
  double least = 0;
  double most = 0;
};

/// What a value has to be read with, besides its own interpretation.
struct Circumstances {
  /// Null for a target.
  const OfPool* pool;
  /// Since some replica was last not ready.
  Duration since_starting;
};

/// Pods use CPU and memory while they start, and a sum does not tell how much.
bool may_count_starting_pods(const Signal& signal, Duration since_starting) {
  if (signal.pods_per_replica || since_starting > signal.query.range + minutes(1)) {
    return false;
  }
  const std::string promql = lower_case(signal.query.promql);
  return promql.find("cpu") != std::string::npos || promql.find("memory") != std::string::npos;
}

std::optional<LoadRange> load_of(const Signal& signal, const SignalReading& reading,
                                 const Circumstances& around) {
  const Interpretation* known = reading.interpretation.get();
  if (signal.saturation) {
    const auto load = around.pool != nullptr ? around.pool->arriving : std::nullopt;
    return load ? std::optional(LoadRange{*load, *load}) : std::nullopt;
  }
  if (std::holds_alternative<Backlog>(signal.kind)) {
    // Until a worker has been seen at its limit, the load would be just the count of workers.
    if (known == nullptr || !known->queue || known->queue->certainty != QueueEstimate::Throughput::known) {
      return std::nullopt;
    }
    const double load = std::max(known->queue->arrivals, 0.0) / known->queue->throughput;
    return LoadRange{load, load};
  }
  const double per_replica = signal.per_replica(reading.goal).value_or(1);
  const double all = reading.verdict.value_or(0);
  if (may_count_starting_pods(signal, around.since_starting)) {
    return LoadRange{0, all / per_replica};
  }
  return LoadRange{
      std::min(known != nullptr && known->trusted ? known->trusted->sum : all, all) / per_replica,
      all / per_replica};
}

/// None unless each signal of demand is believed, or is absent where that is no fault.
std::optional<LoadRange> believed_load(const Readings& readings, const Circumstances& around) {
  if (readings.breaker != breaker::State::closed && readings.own_faults().any()) {
    return std::nullopt;
  }
  std::optional<LoadRange> highest;
  for (std::size_t index = 0; index < readings.signals.size(); ++index) {
    const Signal& signal = readings.policy->signals[index];
    const SignalReading& reading = readings.signals[index];
    if (!signal.is_demand()) {
      continue;
    }
    if (reading.is_fault()) {
      return std::nullopt;
    }
    if (const auto load = reading.verdict ? load_of(signal, reading, around) : std::nullopt) {
      const LoadRange others = highest.value_or(LoadRange());
      highest = {std::max(others.least, load->least), std::max(others.most, load->most)};
    }
  }
  return !highest && activity_of(readings) == Activity::idle ? LoadRange() : highest;
}

int whole_minutes(Duration span) {
  return static_cast<int>(std::chrono::ceil<minutes>(span).count());
}

}  // namespace

LoadBasis LoadBasis::of(const Readings& readings) {
  LoadBasis basis;
  for (const Signal& signal : readings.policy->signals) {
    if (signal.is_demand()) {
      const auto* backlog = std::get_if<Backlog>(&signal.kind);
      basis.parts.push_back({signal.query.promql, signal.query.source,
                             backlog != nullptr ? backlog->throughput.value_or(0)
                                                : signal.per_replica(readings.goal_of(signal)).value_or(1)});
    }
  }
  return basis;
}

Reach reach_of(const ScalingPolicy& policy, Duration startup) {
  return {whole_minutes(
              std::min<Duration>(startup + policy.interval, ForecastPolicy::longest_startup + minutes(1))),
          std::max(whole_minutes(std::min<Duration>(policy.scale_down.window, minutes(longest_window))), 1)};
}

Minute minute_of(WallTime time) {
  return std::chrono::floor<minutes>(time).time_since_epoch().count();
}

ForecastReading ForecastMemory::follow(const Readings& readings, const Observation& observation) {
  const ScalingPolicy& policy = *readings.policy;
  follow_basis(readings, observation);
  if (history_ == HistoryState::loading && observation.source == CountSource::warm_start) {
    wait_ends_ = readings.time.steady + longest_wait_for_history;
  } else if (history_ == HistoryState::loading && readings.time.steady >= wait_ends_) {
    history_ = HistoryState::late;
  }
  time_startup(readings);
  learn(readings, observation);
  ForecastReading reading{history_, failure_, minutes(forecaster_->known_minutes()),
                          startup(*policy.forecast)};
  if (const std::optional<Outlook>& outlook = forecaster_->outlook()) {
    reading.figures = {outlook->load, outlook->expected, forecaster_->margin(policy.forecast->risk),
                       forecaster_->recent_error()};
    reading.is_stale =
        std::abs(minute_of(readings.time.wall) - outlook->minute) > whole_minutes(policy.interval);
  }
  return reading;
}

void ForecastMemory::follow_basis(const Readings& readings, const Observation& observation) {
  if (policy_ == readings.policy && annotations_ == readings.annotations) {
    return;
  }
  policy_ = readings.policy;
  annotations_ = readings.annotations;
  if (LoadBasis basis = LoadBasis::of(readings); !forecaster_ || basis != basis_) {
    basis_ = std::move(basis);
    forecaster_ = std::make_unique<Forecaster>();
    history_ = observation.has_load_history || observation.source == CountSource::warm_start
                   ? HistoryState::loading
                   : HistoryState::none;
    wait_ends_ = readings.time.steady + longest_wait_for_history;
    failures_ = 0;
    failure_.clear();
  }
}

void ForecastMemory::time_startup(const Readings& readings) {
  const auto ready = ready_count(readings);
  if (!ready || !readings.current.verdict) {
    return;
  }
  last_starting_ = *ready < *readings.current.verdict ? readings.time.steady : last_starting_;
  if (timer_.observe(static_cast<Replicas>(*readings.current.verdict), *ready, readings.time.steady,
                     ForecastPolicy::longest_startup)) {
    startups_.erase(startups_.begin(),
                    startups_.end() - std::min(std::ssize(startups_), std::ptrdiff_t{startups_kept - 1}));
    startups_.push_back(*timer_.measured());
  }
}

Startup ForecastMemory::startup(const ForecastPolicy& policy) const {
  if (policy.startup) {
    return {*policy.startup, StartupOrigin::configured};
  }
  if (startups_.empty()) {
    return {ForecastPolicy::assumed_startup, StartupOrigin::assumed};
  }
  SmallVector<Duration, startups_kept> sorted(startups_.begin(), startups_.end());
  std::ranges::sort(sorted);
  return {sorted[sorted.size() / 2], StartupOrigin::measured};
}

// Where pods that are starting may be part of a value, the load is taken to have moved as little as it can
// have. Otherwise the forecast would learn its own scale-ups.
void ForecastMemory::learn(const Readings& readings, const Observation& observation) {
  const Circumstances around{std::get_if<OfPool>(&observation.role),
                             last_starting_ ? readings.time.steady - *last_starting_ : Duration::max()};
  const Minute now = minute_of(readings.time.wall);
  const std::optional<Outlook> last = forecaster_->outlook();
  const auto load = !last || last->minute != now ? believed_load(readings, around) : std::nullopt;
  if (!load) {
    return;
  }
  const ScalingPolicy& policy = *readings.policy;
  const Reach reach = reach_of(policy, startup(*policy.forecast).length);
  if (last && last->minute > now + 1) {
    forecaster_ = std::make_unique<Forecaster>();  // The clock has been set back.
  } else if (last && now - last->minute <= whole_minutes(policy.interval)) {
    for (Minute between = last->minute + 1; between < now; ++between) {
      forecaster_->learn(between, last->load, reach);
    }
  }
  forecaster_->learn(now, std::clamp(last ? last->load : load->most, load->least, load->most), reach);
}

bool ForecastMemory::wants_history(Instant now) const {
  return history_ == HistoryState::loading || history_ == HistoryState::late ||
         (history_ == HistoryState::failed && failures_ < most_failures && now >= wait_ends_);
}

void ForecastMemory::take_history(LearnedPast past, const Readings& readings, const std::string& failure) {
  if (past.basis != basis_) {
    return;
  }
  if (past.startup && startups_.empty()) {
    startups_.push_back(*past.startup);
  }
  const bool has_failed = !failure.empty() && past.forecaster->known_minutes() < minutes_in_a_day;
  past.forecaster->catch_up_with(*forecaster_, reach_of(*policy_, startup(*policy_->forecast).length));
  if (past.forecaster->known_minutes() > forecaster_->known_minutes()) {
    forecaster_ = std::move(past.forecaster);
  }
  failure_ = failure;
  history_ = has_failed ? HistoryState::failed : HistoryState::loaded;
  wait_ends_ = readings.time.steady + (rest_after_failure * (1 << failures_));
  failures_ += has_failed ? 1 : 0;
}

}  // namespace trimtab::rules
