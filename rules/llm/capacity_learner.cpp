#include "rules/llm/capacity_learner.h"

#include <algorithm>
#include <cmath>

namespace trimtab::rules {
namespace {

/// A fuller cache makes each step slower, which keeps requests in it for longer. So the load on a pod levels
/// off as its cache fills, and is half of the level that it tends to when about this share is in use.
constexpr double half_load_kv = 0.2;
constexpr int rounds_of_the_usual = 5;
/// Beyond this factor, a change is not noise.
constexpr double real_change = 1.25;
/// A cache that is all but empty tells nothing of how far away the limit is.
constexpr double least_share = 0.02;
constexpr double near_the_limit = 0.85;
constexpr double implausible_factor = 5;
/// After so many start-ups a ceiling is tried again, since a new version of the server may have lifted it.
constexpr int startups_of_a_ceiling = 300;

bool is_near(double one, double other) {
  return one <= other * real_change && other <= one * real_change;
}

/// Over the pods that have token counters.
double mean_over(std::span<const EnginePod> pods, const auto& value_of) {
  double sum = 0;
  double count = 0;
  for (const EnginePod& pod : pods) {
    sum += pod.tokens ? value_of(pod) : 0;
    count += pod.tokens ? 1 : 0;
  }
  return count > 0 ? sum / count : 0;
}

double tokens_of(const EnginePod& pod) {
  return pod.tokens.value_or(0);
}

bool has_backlog(const EnginePod& pod) {
  return pod.now.waiting >= backlog_of_a_pod;
}

}  // namespace

double share_of_capacity(double kv) {
  return std::min(kv * (1 + half_load_kv) / (kv + half_load_kv), 1.0);
}

void CapacityLearner::Means::add(std::span<const EnginePod> pods, Duration elapsed, Duration memory) {
  const auto share_of = [](const EnginePod& pod) {
    return has_backlog(pod) ? 1 : share_of_capacity(pod.now.kv);
  };
  tokens.add(mean_over(pods, tokens_of), elapsed, memory);
  generated.add(mean_over(pods, [](const EnginePod& pod) { return pod.generated; }), elapsed, memory);
  finished.add(mean_over(pods, [](const EnginePod& pod) { return pod.finished; }), elapsed, memory);
  share.add(mean_over(pods, share_of), elapsed, memory);
}

double CapacityLearner::Means::by_cache() const {
  return tokens.value() / std::max(share.value(), least_share);
}

bool CapacityLearner::Lengths::is_like(const Lengths& other) const {
  return is_near(tokens_a_request, other.tokens_a_request) && is_near(generated_share, other.generated_share);
}

// One bad sample is in two rates. What lasts for longer than that is real.
bool CapacityLearner::is_plausible(std::span<const EnginePod> pods, const Pace& pace) {
  const auto known = of_a_pod();
  if (!known || mean_over(pods, tokens_of) <= implausible_factor * known->tokens) {
    implausible_since_.reset();
    return true;
  }
  implausible_since_ = implausible_since_.value_or(pace.now);
  return pace.now - *implausible_since_ > 2 * pace.round;
}

void CapacityLearner::learn(std::span<const EnginePod> pods, const Pace& pace) {
  // Idleness, or a server that hangs, says nothing of what a pod can carry.
  if (mean_over(pods, tokens_of) == 0) {
    backlog_since_.reset();
    return;
  }
  recent_.add(pods, pace.elapsed, pace.round);
  usual_.add(pods, pace.elapsed, rounds_of_the_usual * pace.round);
  if (recent_.share.value() > 0.5 && recent_.by_cache() * real_change < usual_.by_cache()) {
    usual_ = recent_;
  }
  follow_lengths();
  watch_backlog(pods, pace);
  proven_ = std::max(proven_, usual_.tokens.value());
  // Near its limit, the cache tells a pod's capacity well, even if that is less than it was.
  if (recent_.share.value() > near_the_limit) {
    proven_ = std::min(proven_, usual_.by_cache());
  }
}

void CapacityLearner::follow_lengths() {
  const double tokens = usual_.tokens.value();
  const Lengths now{usual_.finished.value() > 0 ? tokens / usual_.finished.value() : 0,
                    tokens > 0 ? usual_.generated.value() / tokens : 0};
  if (!lengths_ || !lengths_->is_like(now)) {
    lengths_ = now;
    proven_ = 0;
    ceiling_.reset();
  }
}

void CapacityLearner::watch_backlog(std::span<const EnginePod> pods, const Pace& pace) {
  if (mean_over(pods, has_backlog) < 0.9) {
    backlog_since_.reset();
  } else if (!backlog_since_) {
    backlog_since_ = pace.now;
    in_backlog_ = {};
  } else if (pace.now - *backlog_since_ >= pace.round) {
    in_backlog_.add(mean_over(pods, tokens_of), pace.elapsed, rounds_of_the_usual * pace.round);
    ceiling_ = in_backlog_.value();
    ceiling_seen_ = pace.now;
  }
  if (ceiling_ && pace.now - ceiling_seen_ < startups_of_a_ceiling * pace.startup) {
    ceiling_ = std::max(*ceiling_, usual_.tokens.value());
  } else {
    ceiling_.reset();
  }
}

std::optional<ReplicaCapacity> CapacityLearner::of_a_pod() const {
  const double tokens = std::min(std::max(usual_.by_cache(), proven_), ceiling_.value_or(HUGE_VAL));
  return tokens > 0 ? std::optional(ReplicaCapacity{tokens, std::min(proven_ / tokens, 1.0)}) : std::nullopt;
}

}  // namespace trimtab::rules
