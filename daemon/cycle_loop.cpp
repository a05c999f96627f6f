#include "daemon/cycle_loop.h"

#include <utility>

#include "core/clock.h"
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
                  .on_job =
                      [this](std::size_t, const rules::Answers&, const rules::Report& report) {
                        pass_on(report);
                        publish_soon();
                      },
                  .on_end = std::bind_front(&CycleLoop::on_cycle_end, this),
                  .on_failover = [&metrics] { metrics.record_failover(); },
                  .may_decide = [this](std::size_t job) { return !cluster_ || cluster_->settled(job); }}),
      webhooks_(loop, metrics, std::bind_front(&rules::Engine::advise, &engine_)),
      next_cycle_(loop),
      next_publication_(loop) {}

void CycleLoop::configure(const config::Settings& settings) {
  // A cycle under way ends first. Were it abandoned, a run of reloads could keep a target with a slow
  // query from ever being decided.
  if (!evaluator_.idle() || stopping_) {
    waiting_ = settings;
    return;
  }
  waiting_.reset();
  interval_ = settings.interval;
  evaluator_.configure(settings);
  configure_cluster(settings);
  snapshots_.expect_cycle(steady_now(), interval_);
  next_cycle_.cancel();
  start_cycle();
}

void CycleLoop::configure_cluster(const config::Settings& settings) {
  if (cluster_) {
    cluster_->cancel_writes();
  }
  if (!settings.policy.watches() || (cluster_ && cluster_->settings() != settings.kubernetes)) {
    cluster_.reset();
    metrics_.record_leadership(false);
  }
  if (settings.policy.watches() && !cluster_) {
    const auto on_report = [this](const rules::Report& report) {
      pass_on(report);
      if (report.revised) {
        publish_soon();
      }
    };
    cluster_.emplace(loop_, settings.kubernetes, engine_, metrics_,
                     Cluster::Callbacks{on_report, [this] { evaluator_.reconsider(); }});
  }
  if (cluster_) {
    cluster_->configure(settings);
  }
}

void CycleLoop::stop(std::function<void()> on_done) {
  if (cluster_ && !std::exchange(stopping_, true)) {
    cluster_->leave(std::move(on_done));
  } else {
    on_done();
  }
}

void CycleLoop::start_cycle() {
  const auto [time, allowed] = cadence_.begin(read_clocks(), interval_);
  time_ = time;
  started_ = std::chrono::steady_clock::now();
  evaluator_.start_cycle(time, allowed);
}

void CycleLoop::on_query(std::string_view promql, query::Latency latency, const Fault* failure) {
  metrics_.record_query(latency, failure);
  if (failure != nullptr) {
    log::debug("query failed ({}: {}): {}", name(failure->kind), failure->detail, promql);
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
  pass_on(engine_.end_cycle(time_));
  next_publication_.cancel();
  const auto snapshot = engine_.snapshot();
  snapshots_.publish(snapshot);

  const Moment now = read_clocks();
  const std::size_t refused = engine_.refused();
  metrics_.record_cycle({now.wall, std::chrono::steady_clock::now() - started_, snapshot->decisions.size(),
                         refused, engine_.clashes(), interval_});
  if (refused > 0 && !full_) {
    log::error("there can be at most {} targets, so {} more are left out", rules::most_targets, refused);
  }
  full_ = refused > 0;
  snapshots_.expect_cycle(now.steady, interval_);
  snapshots_.mark_ready();
  if (waiting_) {
    next_cycle_.start(Duration::zero(), [this, settings = std::move(*waiting_)] { configure(settings); });
  } else {
    next_cycle_.start(cadence_.wait(now, interval_), [this] { start_cycle(); });
  }
}

}  // namespace trimtab::daemon
