#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "core/fault.h"
#include "core/time.h"
#include "exporter/metrics/samples.h"

namespace trimtab::exporter {

/// The series that are about the daemon and not about a target. Safe on any thread.
class ProcessMetrics {
 public:
  using Seconds = std::chrono::duration<double>;

  struct Cycle {
    WallTime ended;
    Seconds duration;
    std::size_t targets;
    std::size_t refused;
    std::size_t clashes;
    Seconds interval;
  };

  explicit ProcessMetrics(WallTime started);
  ~ProcessMetrics();

  void record_cycle(const Cycle& cycle);
  /// `failure` is null for a query that was answered.
  void record_query(Seconds latency, const Fault* failure);
  void record_failover();
  void record_webhook(bool successful);
  void record_reload(bool successful);
  void record_external_request(unsigned status);
  void record_leadership(bool leads);
  void record_watch_error(const std::string& kind);
  /// `result` is `sent`, `dropped` or `error`.
  void record_event(std::string_view result);
  void record_autoscalers(std::size_t ready, std::size_t unready);
  void record_status_write(bool successful);
  void record_remote_write(const std::string& receiver, std::string_view result, std::size_t samples);
  void record_remote_queue(const std::string& receiver, std::size_t samples);

  /// In Prometheus's text format.
  std::string serialize() const;
  /// The same series.
  void write_samples(SampleSink& sink) const;

 private:
  struct Registry;
  std::unique_ptr<Registry> registry_;
};

}  // namespace trimtab::exporter
