#pragma once

#include <chrono>
#include <optional>

#include "config/settings.h"
#include "daemon/cadence.h"
#include "daemon/cluster.h"
#include "daemon/evaluator.h"
#include "daemon/forecast_loader.h"
#include "daemon/remote_writes.h"
#include "daemon/teams/quick_lanes.h"
#include "daemon/webhooks.h"
#include "exporter/metrics/process_metrics.h"
#include "exporter/snapshot_store.h"
#include "net/event_loop.h"
#include "rules/engine.h"

namespace trimtab::daemon {

/// Runs a cycle every interval, and passes on what it decides.
class CycleLoop {
 public:
  CycleLoop(net::EventLoop& loop, exporter::SnapshotStore& snapshots, exporter::ProcessMetrics& metrics);

  /// Takes the settings on at once, or as soon as a cycle that is under way has ended. The rules that they
  /// change are then decided, and no other.
  void configure(config::Settings settings);

  /// `on_done` follows once the Lease is free and the last samples are sent, or within three seconds.
  void stop(std::function<void()> on_done);

 private:
  Evaluator::Callbacks evaluator_callbacks();
  void decide_edits();
  void decide_edits_soon();
  void take_edits(const rules::RuleEdits& edits);
  void apply_waiting_settings();
  void connect_to_cluster(const kube::ClusterSettings& settings);
  void start_cycle();
  void on_query(std::string_view promql, query::Latency latency, const Fault* failure);
  void on_sources(const std::map<std::string, bool>& answered);
  void pass_on(const rules::Report& report);
  void publish_soon();
  void publish(std::shared_ptr<rules::Snapshot> snapshot);
  void on_cycle_end();

  net::EventLoop& loop_;
  exporter::SnapshotStore& snapshots_;
  exporter::ProcessMetrics& metrics_;
  rules::Engine engine_;
  query::Client client_;
  Evaluator evaluator_;
  QuickLanes quick_lanes_;
  ForecastLoader forecasts_;
  Webhooks webhooks_;
  RemoteWrites remote_writes_;
  /// While the settings need one.
  std::optional<Cluster> cluster_;
  Cadence cadence_;
  net::Timer next_cycle_;
  net::Timer next_publication_;
  net::Timer next_reload_;
  Duration interval_{};
  /// Of the latest cycle.
  Moment time_;
  std::chrono::steady_clock::time_point started_;
  std::optional<config::Settings> waiting_;
  /// Some Autoscalers' rules are to be decided as those of a reload are.
  bool has_bulk_edits_ = false;
  bool stopping_ = false;
  /// Targets were left out in the last cycle.
  bool full_ = false;
};

}  // namespace trimtab::daemon
