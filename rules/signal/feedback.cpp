#include "rules/signal/feedback.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>

#include "rules/target/recommendation.h"

namespace trimtab::rules {
namespace {

/// A counter that reads 0 for one scrape gives a rate far beyond this, for as long as the rate's range.
constexpr double implausible_surge = 20;
/// Real bursts are often below this, and a scrape interval that is only a guess is not worth delaying them.
constexpr double unusual_surge = 8;
constexpr Duration longest_wait_for_a_range = std::chrono::minutes(2);
/// For `completed` without a range, as from a recording rule.
constexpr Duration usual_range = std::chrono::minutes(1);
/// A longer range is taken to be that of a baseline, which the count does not move.
constexpr Duration longest_range_of_a_load = std::chrono::minutes(10);
/// No sample that is believed is older than Prometheus's lookback.
constexpr Duration lookback = std::chrono::minutes(5);

FeedbackMemory& feedback_of(SignalMemory& memory) {
  if (!memory.feedback) {
    memory.feedback = std::make_unique<FeedbackMemory>();
  }
  return *memory.feedback;
}

/// The range behind the signal's value, or for a queue behind what is completed.
Duration range_of(const Signal& signal, Duration sample_age) {
  if (const auto* backlog = std::get_if<Backlog>(&signal.kind)) {
    return backlog->completed.query.range > Duration::zero() ? backlog->completed.query.range : usual_range;
  }
  // A resource's `irate` goes by the last two samples.
  const bool is_of_two_samples = signal.query.resource &&
                                 signal.query.resource->kind == Resource::Kind::cpu &&
                                 signal.query.range == Duration::zero();
  return is_of_two_samples ? sample_age : std::min(signal.query.range, longest_range_of_a_load);
}

/// One signal in one cycle, for as long as it takes to interpret it.
class Interpreter {
 public:
  Interpreter(const Screening& screening, std::size_t index, const History& history, SignalMemory& memory)
      : readings_(screening.next),
        policy_(*readings_.policy),
        signal_(policy_.signals[index]),
        reading_(readings_.signals[index]),
        observed_(screening.observation.signals[index]),
        pool_(std::get_if<OfPool>(&screening.observation.role)),
        history_(history),
        clock_(memory.clock),
        memory_(feedback_of(memory)),
        now_(readings_.time.steady),
        range_(range_of(signal_, clock_.sample_age(policy_.interval))),
        span_(range_ + clock_.sample_age(policy_.interval)),
        is_ready_told_late_(readings_.watched && screening.observation.source == CountSource::live) {}

  Interpretation run() {
    memory_.counts.forget_up_to(now_ - lookback);
    memory_.counts.record(now_, history_.current());
    Interpretation result{.measured_on = log_ready()};
    if (!reading_.value) {
      return result;
    }
    if (signal_.pods_per_replica && reading_.pods > 0) {
      result.trusted = memory_.pods.judge(observed_.pods, pod_situation());
    }
    if (const auto* level = std::get_if<Level>(&signal_.kind);
        level != nullptr && level->max_growth && result.measured_on) {
      const double value = *reading_.value / std::max(reading_.pods, 1U);
      result.growth =
          memory_.growth.limit({value, value > reading_.goal * (1 + tolerance_of(signal_, policy_.scale_up)),
                                result.measured_on->fewest, *level->max_growth, now_, span_});
    }
    const Reading* companion =
        signal_.companion() != nullptr ? readings_.find_check(signal_.companion()->name) : nullptr;
    if (companion != nullptr && signal_.is_total()) {
      result.reporting = companion->verdict.value_or(0);
    } else if (companion != nullptr && companion->status != ReadingStatus::faulty && result.measured_on) {
      result.queue = estimate_queue(companion->verdict.value_or(0), *result.measured_on);
    }
    return result;
  }

 private:
  /// Without `ready`, all replicas are taken to be. A level such as CPU is one that starting pods have too,
  /// so for that they have to have been there for a while.
  std::optional<Replicas> ready() const {
    if (readings_.find_check(fact::ready) != nullptr) {
      return ready_count(readings_);
    }
    return signal_.is_level() ? std::max(*memory_.counts.extreme(), std::min(history_.current(), 1))
                              : history_.current();
  }

  std::optional<ReadyRange> log_ready() {
    const std::optional<Replicas> count = ready();
    if (!count) {
      return std::nullopt;
    }
    // A pool's count is its demand, which its ready capacity is mostly above.
    memory_.ready.record(now_, *count, pool_ != nullptr ? *count : history_.current(), range_ + lookback,
                         span_ - range_);
    return memory_.ready.since(now_ - span_ - (is_ready_told_late_ ? policy_.interval : Duration::zero()));
  }

  PodTrust::Situation pod_situation() const {
    const std::int64_t each = *signal_.pods_per_replica;
    const std::int64_t ready_replicas =
        pool_ != nullptr ? pool_->ready_replicas : ready().value_or(history_.current());
    return {.now = now_,
            .span = span_,
            .is_averaged = range_ > Duration::zero(),
            .ready = ready_replicas * each,
            .existing = (pool_ != nullptr ? pool_->replicas : history_.current()) * each,
            .goal = *signal_.per_replica(reading_.goal) / static_cast<double>(each)};
  }

  QueueEstimate estimate_queue(double completed, ReadyRange ready) {
    return memory_.queue.estimate({.backlog = *reading_.value,
                                   .sampled_at = sampled_at(),
                                   .completed = completed,
                                   .range = range_,
                                   .now = now_,
                                   .span = span_,
                                   .fewest_ready = policy_.in_units(ready.fewest),
                                   .most_ready = policy_.in_units(ready.most)},
                                  std::get<Backlog>(signal_.kind));
  }

  Instant sampled_at() const {
    if (!observed_.timestamp) {
      return clock_.first_read();
    }
    const std::chrono::duration<double> age(to_seconds(readings_.time.wall.time_since_epoch()) -
                                            *observed_.timestamp);
    return now_ - std::chrono::round<Duration>(
                      std::clamp<std::chrono::duration<double>>(age, Duration::zero(), lookback));
  }

  const Readings& readings_;
  const ScalingPolicy& policy_;
  const Signal& signal_;
  const SignalReading& reading_;
  const SignalObservation& observed_;
  const OfPool* pool_;
  const History& history_;
  const breaker::SampleClock& clock_;
  FeedbackMemory& memory_;
  Instant now_;
  Duration range_;
  /// How far back the value reaches.
  Duration span_;
  /// A watch gives the count as it is when the answers have come, which may be up to a cycle after `now_`.
  bool is_ready_told_late_;
};

/// A false jump in what is completed would pass for one in the arrivals.
Verdict doubt_jump(const Screening& screening, const Signal& signal, double completed, SignalMemory& memory) {
  const Readings& next = screening.next;
  FeedbackMemory& feedback = feedback_of(memory);
  const double ready = ready_count(next).value_or(static_cast<Replicas>(next.current.verdict.value_or(0)));
  const double carried = feedback.queue.throughput() * std::max(next.policy->in_units(ready), 1.0);
  feedback.completed_jumps.advance(next.time.steady, next.policy->interval);
  const breaker::JumpDetector::Sample sample{
      .value = completed,
      .carried = carried,
      .time = next.time.steady,
      .elapsed = screening.elapsed(),
      .window = next.policy->scale_down.window,
      .at_least = time_to_outlast(signal.companion()->query, completed / carried, memory.clock)};
  if (carried > 0) {
    return feedback.completed_jumps.judge(sample, signal.jump);
  }
  feedback.completed_jumps.accept(sample);
  return completed;
}

}  // namespace

void interpret_signal(const Screening& screening, std::size_t index, const History& history,
                      SignalMemory& memory) {
  const Signal& signal = screening.next.policy->signals[index];
  if (!signal.is_total() || signal.pods_per_replica || signal.companion() != nullptr) {
    screening.next.signals[index].interpretation =
        std::make_shared<const Interpretation>(Interpreter(screening, index, history, memory).run());
  }
}

void read_companion(const Screening& screening, std::size_t index, Pods pods, SignalMemory& memory) {
  const Signal& signal = screening.next.policy->signals[index];
  const std::optional<Verdict>& observed = screening.observation.signals[index].companion;
  if (!observed) {
    return;
  }
  const std::string_view name = signal.companion()->name;
  const Verdict verdict = observed->has_value() && !signal.is_total()
                              ? doubt_jump(screening, signal, **observed, memory)
                              : *observed;
  // A count of no pods is an empty result, and workers that have yet to start have finished nothing.
  const bool is_expected = has_no_data(verdict) && (signal.is_total() || pods != Pods::running);
  Reading& reading = screening.next.checks.emplace_back(
      make_reading(name, verdict, is_expected ? ReadingStatus::absent : ReadingStatus::faulty));
  reading.is_about_load = true;
  screening.follow(reading, screening.previous != nullptr ? screening.previous->find_check(name) : nullptr);
}

Duration time_to_outlast(const Query& query, double times_carried, const breaker::SampleClock& clock) {
  const Duration range =
      query.resource && query.range == Duration::zero() ? clock.scrape_interval() : query.range;
  const bool waits_for_a_scrape = query.scrape_interval || times_carried > unusual_surge || times_carried < 1;
  return std::max(
      waits_for_a_scrape ? clock.scrape_interval() : Duration::zero(),
      times_carried > implausible_surge ? std::min(range, longest_wait_for_a_range) : Duration::zero());
}

}  // namespace trimtab::rules
