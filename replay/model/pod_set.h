#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "replay/model/reaction.h"
#include "replay/model/scraped_series.h"

namespace trimtab::replay {

struct SimulatedPod {
  Instant ready_at;
  /// When it is next scraped.
  Instant scrape_at;
  std::optional<Instant> deleted_at;
  /// A rollout is to replace it.
  bool is_old = false;
  double requests = 0;
  double cpu_seconds = 0;
  std::map<Measure, ScrapedSeries> series;

  bool is_ready(Instant now) const { return !deleted_at && ready_at <= now; }
};

/// The pods of a Deployment. Those that were deleted stay for as long as their series can show.
class PodSet {
 public:
  struct Timing {
    Duration startup;
    Duration scrape_interval;
    /// How far back a query can look.
    Duration memory;
  };

  /// Those that it begins with have long been ready.
  PodSet(Replicas count, Instant now, Timing timing);

  void scale(Replicas count) { count_ = count; }
  void roll_out(const Reaction::Rollout& rollout);
  /// Creates and deletes pods, as the controller would now.
  void reconcile(Instant now);

  Replicas count() const { return count_; }
  Replicas ready(Instant now) const;
  bool is_rolling_out() const {
    return count_of_pods([](const SimulatedPod& pod) { return pod.is_old; }) > 0;
  }
  std::vector<SimulatedPod>& all() { return pods_; }
  const std::vector<SimulatedPod>& all() const { return pods_; }

 private:
  /// Both pass over the deleted. The newest go first.
  Replicas count_of_pods(const std::function<bool(const SimulatedPod&)>& which) const;
  void remove(Replicas count, bool old, Instant now);
  void create(Instant now, Instant ready_at);

  Replicas count_;
  Timing timing_;
  Reaction::Rollout rollout_;
  std::vector<SimulatedPod> pods_;
  std::int64_t created_ = 0;
};

}  // namespace trimtab::replay
