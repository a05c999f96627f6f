#include "rules/llm/demand_watch.h"

#include <algorithm>
#include <cmath>

namespace trimtab::rules {
namespace {

constexpr int rounds_of_the_load = 2;
constexpr int startups_remembered = 4;
constexpr int rounds_remembered = 20;
/// The margin is so many standard deviations of the load, or fewer for a start-up of under so many rounds.
constexpr double deviations = 5;
constexpr int rounds_of_a_long_startup = 5;
constexpr double most_above_the_peak = 1.15;
/// An overload's size is a rough estimate, and its backlog has to be cleared too.
constexpr double margin_of_an_overload = 1.3;
/// Until the load has been watched for long enough to tell how it varies, replicas stay for this much more.
constexpr double margin_of_ignorance = 0.43;
constexpr int rounds_of_ignorance = 20;
/// Without some slack, a demand that just fits a count would add and remove a replica in turn.
constexpr double deviations_of_slack = 1.5;
constexpr double most_slack = 0.07;
/// A backlog is not worth more replicas than clear it in so many rounds, or in one start-up.
constexpr int rounds_to_clear = 5;

}  // namespace

Duration DemandWatch::memory(Duration startup, Duration round) {
  return (startups_remembered * startup) + (rounds_remembered * round);
}

double DemandWatch::growth_of_queue(double waiting, const Pace& pace) {
  queue_.push_back({pace.now, waiting});
  while (queue_.size() > 1 && queue_[1].time <= pace.now - pace.round) {
    queue_.erase(queue_.begin());
  }
  return (waiting - queue_.front().waiting) /
         to_seconds(std::max(pace.now - queue_.front().time, pace.round));
}

// Without a count of finished requests, a round's worth of them is taken to be running.
double DemandWatch::tokens_for(double requests_a_second, const Sample& sample, const Pace& pace) const {
  if (finished_.value() > 0) {
    return requests_a_second * served_.value() / finished_.value();
  }
  const double share = requests_a_second * to_seconds(pace.round) / std::max(sample.running, 1.0);
  return served_.value() * std::clamp(share, -1.0, 1.0);
}

// What is not served shows only while the queue grows. Once clients give up as fast as they come, overload
// looks like a steady load, so the highest estimate stands until replicas have had the time to come.
double DemandWatch::follow_backlog(const Sample& sample, double growth, const Pace& pace) {
  if (!sample.has_backlog) {
    const bool has_lasted = overload_ && overload_->until - overload_->from >= pace.round;
    if (!has_lasted || pace.now - overload_->until > std::max(pace.startup, rounds_to_clear * pace.round)) {
      overload_.reset();
    }
    return overload_ ? overload_->load : 0;
  }
  const double to_clear =
      sample.is_settled ? sample.waiting / to_seconds(std::max(pace.startup, rounds_to_clear * pace.round))
                        : 0;
  Overload& overload = overload_ ? *overload_ : overload_.emplace(Overload{pace.now, pace.now});
  overload.until = pace.now;
  overload.load =
      std::max(overload.load,
               served_.value() + tokens_for(growth < 0 ? growth : std::max(growth, to_clear), sample, pace));
  return overload.load;
}

double DemandWatch::deviation() const {
  return std::sqrt(std::max(square_.value() - (mean_.value() * mean_.value()), 0.0));
}

// How far the load has lately strayed tells how far it may go within one start-up, though hardly far beyond
// its peak.
double DemandWatch::follow_peaks(const Sample& sample, const Pace& pace) {
  const Duration remembered = memory(pace.startup, pace.round);
  peaks_.forget_up_to(pace.now - remembered);
  plans_.forget_up_to(pace.now - (remembered / 2));
  // While some of the load is not served, what is says nothing of how it varies.
  seen_since_ = sample.has_backlog ? pace.now : seen_since_;
  const double load = load_.value();
  if (pace.now - *since_ >= pace.round) {
    peaks_.record(pace.now, load);
  }
  if (pace.now - std::max(seen_since_, *since_) >= 3 * pace.round) {
    mean_.add(served_.value(), pace.elapsed, remembered / 2);
    square_.add(served_.value() * served_.value(), pace.elapsed, remembered / 2);
  }
  const double margin =
      deviations * deviation() *
      std::sqrt(std::min(to_seconds(pace.startup) / to_seconds(rounds_of_a_long_startup * pace.round), 1.0));
  const double peak = peaks_.extreme().value_or(load);
  plans_.record(pace.now, std::min(load + margin, peak * most_above_the_peak));
  return std::max(peak, *plans_.extreme());
}

double DemandWatch::worth_keeping(const Pace& pace) const {
  const double watched =
      to_seconds(pace.now - since_.value_or(pace.now)) / to_seconds(rounds_of_ignorance * pace.round);
  const double margin = margin_of_ignorance * std::clamp(2 - watched, 0.0, 1.0);
  return std::max(
      peaks_.extreme().value_or(load_.value()) * (1 + margin),
      demand_.planned + std::min(deviations_of_slack * deviation(), most_slack * demand_.planned));
}

void DemandWatch::add(const Sample& sample, const Pace& pace) {
  since_ = since_.value_or(pace.now);
  served_.add(sample.served, pace.elapsed, pace.round);
  finished_.add(sample.finished, pace.elapsed, pace.round);
  const double growth = growth_of_queue(sample.waiting, pace);
  // Clearing a backlog is not load.
  load_.add(std::max(sample.served + tokens_for(std::min(growth, 0.0), sample, pace), 0.0), pace.elapsed,
            rounds_of_the_load * pace.round);
  const double overload = follow_backlog(sample, growth, pace);
  demand_ = {sample.has_backlog ? overload : load_.value(),
             std::max(margin_of_an_overload * overload, follow_peaks(sample, pace))};
}

}  // namespace trimtab::rules
