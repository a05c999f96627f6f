#pragma once

#include "replay/model/pod_set.h"

namespace trimtab::replay {

/// Pods that share a load or take it from a queue, and what Prometheus scrapes of them.
class Service {
 public:
  /// It has had that load, and kept up with it, for as long as a query can look back.
  Service(const Reaction& reaction, Replicas count, double load, Instant now, PodSet::Timing timing);

  /// Runs up to `time`, on the load that it has had, and then takes on this one.
  void advance(Instant time, double load);
  void scale(Replicas count);

  const PodSet& pods() const { return pods_; }
  double load() const { return load_; }
  /// Of the queue's one exporter.
  const ScrapedSeries& backlog() const { return backlog_series_; }
  const ScrapedSeries& completed() const { return completed_series_; }

 private:
  void run_until(Instant time);
  void step(Duration length);
  /// Gives the items a second that are finished.
  double work_queue(Duration length, Replicas ready);
  void run_pod(SimulatedPod& pod, Duration length, double share);
  double latency_at(double utilization) const;
  bool has_come(Duration since_start) const { return now_ - start_ >= since_start; }

  Reaction reaction_;
  PodSet::Timing timing_;
  Instant start_;
  Instant now_;
  PodSet pods_;
  double load_;
  double backlog_ = 0;
  double completed_ = 0;
  Instant queue_scrape_at_;
  ScrapedSeries backlog_series_;
  ScrapedSeries completed_series_;
};

}  // namespace trimtab::replay
