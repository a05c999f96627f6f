#include "daemon/cycle_loop.h"

#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

#include "core/log.h"
#include "daemon/report_log.h"

namespace trimtab::daemon {
namespace {

/// Decisions are published without waiting for the slowest query, but not once for each of many rules.
constexpr Duration publication_delay(20);

}  // namespace

CycleLoop::CycleLoop(net::EventLoop& loop, exporter::SnapshotStore& snapshots,
                     exporter::ProcessMetrics& metrics)
    : loop_(loop),
      snapshots_(snapshots),
      metrics_(metrics),
      evaluator_(loop, engine_, Evaluator::Start::warm,
                 {.on_query = std::bind_front(&CycleLoop::on_query, this),
                  .on_report =
                      [this](const rules::Report& report) {
                        pass_on(report);
                        publish_soon();
                      },
                  .on_end = std::bind_front(&CycleLoop::on_cycle_end, this),
                  .on_failover = [&metrics] { metrics.record_failover(); },
                  .on_sources = std::bind_front(&CycleLoop::on_sources, this),
                  .knows_workloads =
                      [this](const rules::Rule& rule) { return !cluster_ || cluster_->settled(rule); }}),
      webhooks_(loop, metrics, std::bind_front(&rules::Engine::set_webhook_advice, &engine_)),
      next_cycle_(loop),
      next_publication_(loop),
      next_reload_(loop) {}

void CycleLoop::configure(config::Settings settings) {
  waiting_ = std::move(settings);
  // A cycle under way ends first. Were it abandoned, a run of reloads could keep a target with a slow
  // query from ever being decided.
  if (evaluator_.idle()) {
    reload();
  }
}

void CycleLoop::reload() {
  if (!waiting_ || stopping_) {
    return;
  }
  if (waiting_->interval != interval_) {
    start_cycle();
    return;
  }
  apply_waiting_settings();
  started_ = loop_.precise_now();
  evaluator_.start_cycle(time_, interval_, Evaluator::Scope::edited);
}

void CycleLoop::apply_waiting_settings() {
  const config::Settings settings = *std::exchange(waiting_, std::nullopt);
  const bool watches = std::ranges::any_of(settings.rules, rules::watches);
  // Other servers may say something else about any target.
  const bool other_cluster = cluster_ && cluster_->settings() != settings.kubernetes;
  const bool other_servers = other_cluster || settings.sources != evaluator_.sources();
  const auto [edits, report] = engine_.reload(
      settings.rules, other_servers ? rules::Engine::Replace::all : rules::Engine::Replace::changed);
  interval_ = settings.interval;
  snapshots_.set_compression(settings.compression);
  evaluator_.configure(settings.sources, edits);
  pass_on(report);
  if (!watches || other_cluster) {
    cluster_.reset();
    metrics_.record_leadership(false);
  }
  if (watches && !cluster_) {
    connect_to_cluster(settings.kubernetes);
  }
  if (cluster_) {
    cluster_->configure(settings, edits);
  }
  snapshots_.expect_cycle(loop_.steady_now(), interval_);
}

void CycleLoop::connect_to_cluster(const kube::ClusterSettings& settings) {
  const auto on_report = [this](const rules::Report& report) {
    pass_on(report);
    if (report.revised) {
      publish_soon();
    }
  };
  cluster_.emplace(loop_, settings, engine_, metrics_,
                   Cluster::Callbacks{on_report, [this] { evaluator_.reconsider(); }});
}

void CycleLoop::stop(std::function<void()> on_done) {
  if (cluster_ && !std::exchange(stopping_, true)) {
    cluster_->leave(std::move(on_done));
  } else {
    on_done();
  }
}

// Edited rules that are still waiting for their queries delay no other: they take part in this cycle instead.
void CycleLoop::start_cycle() {
  next_cycle_.cancel();
  evaluator_.abandon_cycle();
  if (waiting_ && !stopping_) {
    apply_waiting_settings();
  }
  const auto [time, allowed] = cadence_.begin(loop_.now(), interval_);
  time_ = time;
  started_ = loop_.precise_now();
  evaluator_.start_cycle(time, allowed);
}

void CycleLoop::on_query(std::string_view promql, query::Latency latency, const Fault* failure) {
  metrics_.record_query(latency, failure);
  if (failure != nullptr) {
    log::debug("query failed ({}: {}): {}", name(failure->kind), failure->detail, promql);
  }
}

void CycleLoop::on_sources(const std::map<std::string, bool>& answered) {
  if (cluster_) {
    cluster_->note_sources(answered);
  }
}

void CycleLoop::pass_on(const rules::Report& report) {
  if (cluster_) {
    cluster_->carry_out(report);
  }
  log_report(report);
  snapshots_.remember(report.changes);
  for (const rules::WebhookEvent& event : report.webhooks) {
    webhooks_.tell(event);
  }
}

void CycleLoop::publish_soon() {
  if (!next_publication_.running()) {
    next_publication_.start(publication_delay, [this] { snapshots_.publish(engine_.snapshot()); });
  }
}

void CycleLoop::on_cycle_end() {
  next_publication_.cancel();
  const auto snapshot = engine_.snapshot();
  snapshots_.publish(snapshot);

  const Moment now = loop_.now();
  const std::size_t refused = engine_.refused();
  metrics_.record_cycle({now.wall, loop_.precise_now() - started_, snapshot->decisions.size(), refused,
                         engine_.clashes(), interval_});
  if (refused > 0 && !full_) {
    log::error("there can be at most {} targets, so {} more are left out", rules::most_targets, refused);
  }
  full_ = refused > 0;
  snapshots_.expect_cycle(now.steady, interval_);
  snapshots_.mark_ready();

  if (!next_cycle_.running()) {
    next_cycle_.start(cadence_.wait(now, interval_), [this] { start_cycle(); });
  }
  if (waiting_) {
    next_reload_.start(Duration::zero(), [this] {
      if (evaluator_.idle()) {
        reload();
      }
    });
  }
}

}  // namespace trimtab::daemon
