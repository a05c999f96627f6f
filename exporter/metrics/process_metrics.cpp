#include "exporter/metrics/process_metrics.h"

#include <ctime>
#include <fstream>

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include "core/io/log.h"
#include "core/names.h"
#include "core/text.h"
#include "core/version.h"

namespace trimtab::exporter {
namespace {

using prometheus::Counter;
using prometheus::Gauge;
using prometheus::Histogram;

double resident_bytes() {
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * static_cast<double>(::sysconf(_SC_PAGESIZE));
}

/// Not in the registry: a counter there can only be added to.
prometheus::MetricFamily counter_at(double value, std::string name, std::string help) {
  prometheus::ClientMetric metric;
  metric.counter.value = value;
  return {std::move(name), std::move(help), prometheus::MetricType::Counter, {metric}};
}

void write_metric(const prometheus::MetricFamily& family, const prometheus::ClientMetric& metric,
                  SampleSink& sink) {
  Labels labels;
  for (const auto& [name, value] : metric.label) {
    labels.emplace(name, value);
  }
  const auto add = [&](const char* suffix, double value) {
    sink.begin_subject({}, labels);
    FamilySamples(sink, {family.name + suffix}, 1).add(value);
  };
  if (family.type != prometheus::MetricType::Histogram) {
    add("", family.type == prometheus::MetricType::Counter ? metric.counter.value : metric.gauge.value);
    return;
  }
  add("_count", static_cast<double>(metric.histogram.sample_count));
  add("_sum", metric.histogram.sample_sum);
  for (const auto& bucket : metric.histogram.bucket) {
    labels["le"] = format_number(bucket.upper_bound);
    add("_bucket", static_cast<double>(bucket.cumulative_count));
  }
}

}  // namespace

struct ProcessMetrics::Registry {
  prometheus::Family<Counter>& counters(const std::string& name, const std::string& help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(all);
  }
  prometheus::Family<Gauge>& gauges(const std::string& name, const std::string& help) {
    return prometheus::BuildGauge().Name(name).Help(help).Register(all);
  }
  Gauge& gauge(const std::string& name, const std::string& help, const prometheus::Labels& labels = {}) {
    return gauges(name, help).Add(labels);
  }
  Histogram& durations(const std::string& name, const std::string& help) {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(all).Add(
        {}, Histogram::BucketBoundaries{0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60});
  }
  std::vector<prometheus::MetricFamily> collect() {
    resident.Set(resident_bytes());
    std::vector<prometheus::MetricFamily> families = all.Collect();
    families.push_back(counter_at(static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
                                  "process_cpu_seconds_total", "User and system CPU time spent."));
    families.push_back(counter_at(static_cast<double>(log::dropped_lines()),
                                  "trimtab_log_lines_dropped_total",
                                  "Lines lost because the log was not read."));
    return families;
  }

  prometheus::Registry all;
  Counter& cycles = counters("trimtab_cycles_total", "Cycles that have ended.").Add({});
  Gauge& last_cycle = gauge(std::string(last_cycle_metric), "When the last cycle ended.");
  Histogram& cycle_duration =
      durations("trimtab_cycle_duration_seconds", "The time from a cycle's start to its last decision.");
  Gauge& interval = gauge("trimtab_interval_seconds", "The configured time between two cycles.");
  Gauge& targets = gauge("trimtab_targets", "Targets that have a decision.");
  Gauge& refused = gauge("trimtab_targets_refused", "Targets that are left out because there are too many.");
  Gauge& clashes = gauge("trimtab_target_clashes",
                         "Matches of a fleet that are ignored because an earlier fleet has the target.");
  Counter& queries = counters("trimtab_queries_total", "Queries to Prometheus.").Add({});
  prometheus::Family<Counter>& query_errors =
      counters("trimtab_query_errors_total", "Queries that failed as a whole.");
  Counter& failovers =
      counters("trimtab_query_failovers_total", "Queries that a later URL answered in place of the first.")
          .Add({});
  Histogram& query_duration =
      durations("trimtab_query_duration_seconds", "The time that a query takes, from when it is sent.");
  Gauge& reload_successful =
      gauge("trimtab_config_last_reload_successful", "1 unless the last configuration read was refused.");
  prometheus::Family<Counter>& external_requests =
      counters("trimtab_external_metrics_requests_total", "Requests to the external metrics API.");
  Counter& external_successes = external_requests.Add({{"code", "200"}});
  prometheus::Family<Counter>& webhook_requests =
      counters("trimtab_webhook_requests_total", "Calls to the webhooks of breakers.");
  Gauge& leader = gauge("trimtab_leader", "1 while this instance holds the Lease.");
  prometheus::Family<Counter>& watch_errors =
      counters("trimtab_watch_errors_total", "Failures to list or watch a kind.");
  prometheus::Family<Counter>& events = counters("trimtab_events_total", "Kubernetes Events.");
  prometheus::Family<Gauge>& autoscalers =
      gauges("trimtab_autoscalers", "The Autoscalers that this instance serves.");
  prometheus::Family<Counter>& status_writes =
      counters("trimtab_status_writes_total", "Writes of the status of Autoscalers.");
  prometheus::Family<Counter>& remote_samples =
      counters("trimtab_remote_write_samples_total", "Samples for remote write, by result.");
  prometheus::Family<Gauge>& remote_queues =
      gauges("trimtab_remote_write_pending_samples", "Samples that a receiver has not taken yet.");
  Gauge& resident = gauge("process_resident_memory_bytes", "Resident memory.");
};

ProcessMetrics::ProcessMetrics(WallTime started) : registry_(std::make_unique<Registry>()) {
  registry_->gauge("trimtab_build_info", "Always 1.", {{"version", std::string(version())}}).Set(1);
  registry_->gauge(std::string(process_start_metric), "When the process started.")
      .Set(to_seconds(started.time_since_epoch()));
  registry_->reload_successful.Set(1);
  for (const FaultKind kind :
       {FaultKind::unreachable, FaultKind::query_error, FaultKind::partial, FaultKind::skipped}) {
    registry_->query_errors.Add({{"fault", std::string(name(kind))}});
  }
}

ProcessMetrics::~ProcessMetrics() = default;

void ProcessMetrics::record_cycle(const Cycle& cycle) {
  registry_->last_cycle.Set(to_seconds(cycle.ended.time_since_epoch()));
  registry_->cycle_duration.Observe(cycle.duration.count());
  registry_->targets.Set(static_cast<double>(cycle.targets));
  registry_->refused.Set(static_cast<double>(cycle.refused));
  registry_->clashes.Set(static_cast<double>(cycle.clashes));
  registry_->interval.Set(cycle.interval.count());
  registry_->cycles.Increment();
}

void ProcessMetrics::record_query(Seconds latency, const Fault* failure) {
  registry_->queries.Increment();
  registry_->query_duration.Observe(latency.count());
  if (failure != nullptr) {
    registry_->query_errors.Add({{"fault", std::string(name(failure->kind))}}).Increment();
  }
}

void ProcessMetrics::record_failover() {
  registry_->failovers.Increment();
}

void ProcessMetrics::record_webhook(bool successful) {
  registry_->webhook_requests.Add({{"result", successful ? "success" : "error"}}).Increment();
}

void ProcessMetrics::record_reload(bool successful) {
  registry_->reload_successful.Set(successful ? 1 : 0);
}

void ProcessMetrics::record_external_request(unsigned status) {
  (status == 200 ? registry_->external_successes
                 : registry_->external_requests.Add({{"code", std::to_string(status)}}))
      .Increment();
}

void ProcessMetrics::record_leadership(bool leads) {
  registry_->leader.Set(leads ? 1 : 0);
}

void ProcessMetrics::record_watch_error(const std::string& kind) {
  registry_->watch_errors.Add({{"kind", kind}}).Increment();
}

void ProcessMetrics::record_event(std::string_view result) {
  registry_->events.Add({{"result", std::string(result)}}).Increment();
}

void ProcessMetrics::record_autoscalers(std::size_t ready, std::size_t unready) {
  registry_->autoscalers.Add({{"ready", "true"}}).Set(static_cast<double>(ready));
  registry_->autoscalers.Add({{"ready", "false"}}).Set(static_cast<double>(unready));
}

void ProcessMetrics::record_status_write(bool successful) {
  registry_->status_writes.Add({{"result", successful ? "success" : "error"}}).Increment();
}

void ProcessMetrics::record_remote_write(const std::string& receiver, std::string_view result,
                                         std::size_t samples) {
  registry_->remote_samples.Add({{"receiver", receiver}, {"result", std::string(result)}})
      .Increment(static_cast<double>(samples));
}

void ProcessMetrics::record_remote_queue(const std::string& receiver, std::size_t samples) {
  registry_->remote_queues.Add({{"receiver", receiver}}).Set(static_cast<double>(samples));
}

std::string ProcessMetrics::serialize() const {
  return prometheus::TextSerializer().Serialize(registry_->collect());
}

void ProcessMetrics::write_samples(SampleSink& sink) const {
  for (const prometheus::MetricFamily& family : registry_->collect()) {
    for (const prometheus::ClientMetric& metric : family.metric) {
      write_metric(family, metric, sink);
    }
  }
}

}  // namespace trimtab::exporter
