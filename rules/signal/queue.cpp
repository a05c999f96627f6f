#include "rules/signal/queue.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace trimtab::rules {
namespace {

/// A backlog of less than this share of what is finished within `drain` may be no more than the items in
/// hand.
constexpr double busy_share = 0.1;
/// One that changes by less than this share of what is finished may be of items that nobody can take yet.
constexpr double moving_share = 0.02;
/// To narrow the throughput down further than this is not worth another backlog.
constexpr double near_enough = 1.08;

}  // namespace

double QueueWatch::add_sample(const Situation& situation) {
  std::erase_if(samples_, [&](const Sample& sample) { return sample.time >= situation.sampled_at; });
  samples_.push_back({situation.sampled_at, situation.backlog});
  while (samples_.size() > 3 && samples_.front().time <= situation.sampled_at - situation.range) {
    samples_.erase(samples_.begin());
  }
  const Sample& oldest = samples_.front();
  return samples_.size() > 1
             ? (situation.backlog - oldest.backlog) / to_seconds(situation.sampled_at - oldest.time)
             : 0;
}

// A batch is backlog, and no rate of arrivals. So the largest step counts only as much as the next largest.
double QueueWatch::lasting_growth() const {
  double largest = 0;
  double second = 0;
  for (std::size_t index = 1; index < samples_.size(); ++index) {
    const double step = samples_[index].backlog - samples_[index - 1].backlog;
    second = std::max(second, std::min(largest, step));
    largest = std::max(largest, step);
  }
  const double grown = samples_.back().backlog - samples_.front().backlog;
  return samples_.size() > 1 ? std::max(grown - largest + second, std::min(grown, 0.0)) /
                                   to_seconds(samples_.back().time - samples_.front().time)
                             : 0;
}

void QueueWatch::learn(const Situation& situation, double growth, double in_hand) {
  const double completed = situation.completed;
  const double lowest = situation.most_ready > 0 ? completed / situation.most_ready : 0;
  const bool is_moving = std::abs(growth) > moving_share * completed;
  finished_.forget_up_to(situation.now - situation.span - Duration(1));
  finished_.record(situation.now, lowest);
  at_least_ = std::max(at_least_, *finished_.extreme());
  if (lowest > 0 && situation.fewest_ready > 0 && is_moving) {
    if (std::ranges::min(samples_, {}, &Sample::backlog).backlog > in_hand) {
      at_most_ = std::min(at_most_, completed / situation.fewest_ready);
      at_least_ = std::min(at_least_, completed / situation.fewest_ready);
    } else if (growth > 0) {
      at_most_ = std::min(at_most_, (completed + growth) / situation.fewest_ready);
    }
  }
  at_most_ = std::max(at_most_, at_least_);
}

QueueEstimate QueueWatch::estimate(const Situation& situation, const Backlog& settings) {
  const double growth = add_sample(situation);
  const double in_hand = busy_share * situation.completed * to_seconds(settings.drain);
  learn(situation, growth, in_hand);
  if (settings.throughput) {
    at_least_ = at_most_ = *settings.throughput;
  }
  const double throughput =
      at_least_ > 0 || situation.most_ready == 0 ? at_least_ : situation.completed / situation.most_ready;
  using Throughput = QueueEstimate::Throughput;
  const Throughput if_any = at_most_ <= near_enough * at_least_ ? Throughput::known : Throughput::at_least;
  return {.arrivals = std::max(situation.completed + lasting_growth(), 0.0),
          .throughput = throughput,
          .throughput_to_try = std::midpoint(throughput, std::clamp(at_most_, throughput, 2 * throughput)),
          .certainty = throughput > 0 ? if_any : Throughput::unknown,
          .keeps_up = situation.backlog <= in_hand && growth <= moving_share * situation.completed};
}

}  // namespace trimtab::rules
