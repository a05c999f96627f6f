#pragma once

#include <chrono>
#include <optional>

#include "config/settings.h"
#include "daemon/cadence.h"
#include "exporter/board.h"
#include "exporter/process_metrics.h"
#include "net/event_loop.h"
#include "query/poller.h"
#include "rules/engine.h"

namespace trimtab::daemon {

/// Every interval: has the queries sent, hands their answers to the engine, and publishes what it decides.
class CycleLoop {
 public:
  CycleLoop(net::EventLoop& loop, exporter::Board& board, exporter::ProcessMetrics& metrics);

  /// Starts a cycle under the new settings at once, or as soon as one that is under way has ended.
  void configure(const config::Settings& settings);

 private:
  void start_cycle();
  void on_query(std::string_view promql, query::Poller::Latency latency, const breaker::Fault* failure);
  void on_rule(std::size_t rule_index, const rules::Answers& answers);
  void on_cycle_end();

  exporter::Board& board_;
  exporter::ProcessMetrics& metrics_;
  rules::Engine engine_;
  query::Poller poller_;
  Cadence cadence_;
  net::Timer next_cycle_;
  net::Timer next_publication_;
  Duration interval_{};
  /// Of the latest cycle.
  Moment time_;
  std::chrono::steady_clock::time_point started_;
  std::optional<config::Settings> waiting_;
};

}  // namespace trimtab::daemon
