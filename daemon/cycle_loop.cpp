#include "daemon/cycle_loop.h"

#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

#include "core/io/log.h"
#include "daemon/report_log.h"

namespace trimtab::daemon {
namespace {

/// More at once come from a whole list, and are decided together.
constexpr std::size_t most_quick_edits = 64;

/// Decisions are published without waiting for the slowest query, but not once for each of many rules: a
/// snapshot costs in proportion to the targets.
Duration publication_delay(std::size_t targets) {
  return Duration(std::clamp<std::size_t>(targets / 10, 20, 500));
}

}  // namespace

CycleLoop::CycleLoop(net::EventLoop& loop, exporter::SnapshotStore& snapshots,
                     exporter::ProcessMetrics& metrics)
    : loop_(loop),
      snapshots_(snapshots),
      metrics_(metrics),
      client_(loop, [&metrics] { metrics.record_failover(); }),
      evaluator_(loop, engine_, client_, Evaluator::Start::warm, evaluator_callbacks()),
      quick_lanes_(loop, engine_, client_, evaluator_callbacks(),
                   [this](const TargetId& target) { cluster_->note_decision(target); }),
      forecasts_(loop, engine_, client_,
                 {std::bind_front(&Evaluator::spare_room, &evaluator_),
                  std::bind_front(&Evaluator::send_more, &evaluator_)}),
      webhooks_(loop, metrics, std::bind_front(&rules::Engine::set_webhook_advice, &engine_)),
      remote_writes_(loop, metrics),
      next_cycle_(loop),
      next_publication_(loop),
      next_reload_(loop) {}

Evaluator::Callbacks CycleLoop::evaluator_callbacks() {
  const auto on_report = [this](const rules::Report& report) {
    pass_on(report);
    publish_soon();
  };
  return {
      .on_query = std::bind_front(&CycleLoop::on_query, this),
      .on_report = on_report,
      .on_end = std::bind_front(&CycleLoop::on_cycle_end, this),
      .on_decisions = std::bind_front(&exporter::SnapshotStore::renew, &snapshots_),
      .under_way_in_all =
          [this](const std::string& source) {
            return evaluator_.under_way(source) + quick_lanes_.under_way(source) +
                   forecasts_.under_way(source);
          },
      .on_sources = std::bind_front(&CycleLoop::on_sources, this),
      .knows_workloads = [this](const rules::Rule& rule) { return !cluster_ || cluster_->settled(rule); }};
}

void CycleLoop::configure(config::Settings settings) {
  waiting_ = std::move(settings);
  decide_edits();
}

// A cycle under way ends first. Were it abandoned, a run of reloads could keep a target with a slow query
// from ever being decided.
void CycleLoop::decide_edits() {
  if (!evaluator_.idle() || (!waiting_ && !has_bulk_edits_) || stopping_) {
    return;
  }
  if (waiting_ && waiting_->interval != interval_) {
    start_cycle();
    return;
  }
  quick_lanes_.begin_cycle(time_, interval_);
  if (waiting_) {
    apply_waiting_settings();
  }
  has_bulk_edits_ = false;
  started_ = loop_.precise_now();
  evaluator_.start_cycle(time_, interval_, Evaluator::Scope::edited);
}

void CycleLoop::decide_edits_soon() {
  next_reload_.start(Duration::zero(), [this] { decide_edits(); });
}

void CycleLoop::take_edits(const rules::RuleEdits& edits) {
  evaluator_.edit(edits);
  forecasts_.forget(edits);
  if (edits.upserted.size() <= most_quick_edits) {
    quick_lanes_.edit(edits);
  } else {
    quick_lanes_.begin_cycle(time_, interval_);
    has_bulk_edits_ = true;
    decide_edits_soon();
  }
  for (const rules::RuleId& rule : edits.removed) {
    pass_on(engine_.remove(rule));
  }
  for (const rules::Rule& rule : edits.upserted) {
    pass_on(engine_.upsert(rule));
  }
  cluster_->edit(edits);
}

void CycleLoop::apply_waiting_settings() {
  const auto settings = std::make_shared<const config::Settings>(*std::exchange(waiting_, std::nullopt));
  // Other servers may say something else about any target.
  const bool other_cluster = cluster_ && cluster_->settings() != settings->kubernetes;
  const bool other_servers = other_cluster || settings->sources != client_.sources();
  if (!settings->needs_cluster() || other_cluster) {
    cluster_.reset();
    engine_.set_freezes({});
    metrics_.record_leadership(false);
  }
  if (settings->needs_cluster() && !cluster_) {
    connect_to_cluster(settings->kubernetes);
  }
  rules::Rules all = cluster_ ? cluster_->configure_teams(settings) : rules::Rules();
  all.insert(all.begin(), settings->rules.begin(), settings->rules.end());
  const auto [edits, report] =
      engine_.reload(all, other_servers ? rules::Engine::Replace::all : rules::Engine::Replace::changed);
  interval_ = settings->interval;
  snapshots_.set_compression(settings->compression);
  forecasts_.forget(edits);
  client_.configure(settings->sources);
  remote_writes_.configure(settings->receivers, settings->listen);
  evaluator_.edit(edits);
  pass_on(report);
  if (cluster_) {
    cluster_->configure(*settings, edits);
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
  const auto on_settled = [this] {
    evaluator_.reconsider();
    quick_lanes_.reconsider();
  };
  const auto on_listed = [this] {
    has_bulk_edits_ = true;
    decide_edits_soon();
  };
  cluster_.emplace(
      loop_, settings, engine_, metrics_,
      Cluster::Callbacks{on_report, on_settled, std::bind_front(&CycleLoop::take_edits, this), on_listed});
}

void CycleLoop::stop(std::function<void()> on_done) {
  if (std::exchange(stopping_, true)) {
    on_done();
  } else if (cluster_) {
    cluster_->leave([this, on_done = std::move(on_done)] { remote_writes_.stop(on_done); });
  } else {
    remote_writes_.stop(std::move(on_done));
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
  quick_lanes_.begin_cycle(time_, interval_);
  has_bulk_edits_ = false;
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
  for (const rules::RuleId& rule : report.wants_load_history) {
    forecasts_.want(rule);
  }
}

void CycleLoop::publish_soon() {
  if (!next_publication_.running()) {
    next_publication_.start(publication_delay(engine_.target_count()),
                            [this] { publish(engine_.snapshot()); });
  }
}

void CycleLoop::publish(std::shared_ptr<rules::Snapshot> snapshot) {
  render::SourceStates sources;
  for (const auto& [name, source] : client_.sources()) {
    const auto fault = evaluator_.source_faults().find(name);
    sources[name] = {query::key_of_source(name), source.urls.empty() ? "" : source.urls.front(),
                     fault != evaluator_.source_faults().end() ? std::optional(fault->second) : std::nullopt};
  }
  snapshots_.edit_daemon_state([&](render::DaemonState& state) {
    state.time = time_.wall;
    state.sources = std::move(sources);
    state.leadership = cluster_ ? engine_.leadership() : std::nullopt;
    state.freezes = engine_.freezes();
  });
  snapshots_.publish(std::move(snapshot));
}

void CycleLoop::on_cycle_end() {
  next_publication_.cancel();
  const auto snapshot = engine_.snapshot();
  publish(snapshot);

  const Moment now = loop_.now();
  const std::size_t refused = engine_.refused();
  metrics_.record_cycle({now.wall, loop_.precise_now() - started_, snapshot->decisions.size(), refused,
                         engine_.clashes(), interval_});
  if (refused > 0 && !full_) {
    log::error("there can be at most {} targets, so {} more are left out", rules::most_targets, refused);
  }
  full_ = refused > 0;
  snapshots_.expect_cycle(now.steady, interval_);
  // An instance that had only some of its targets would take over from one that has them all.
  if (!has_bulk_edits_ && (!cluster_ || cluster_->has_listed())) {
    snapshots_.mark_ready();
  }
  if (cluster_) {
    cluster_->note_cycle();
  }

  remote_writes_.send(*snapshot, time_.wall);
  forecasts_.run();
  if (!next_cycle_.running()) {
    next_cycle_.start(cadence_.wait(now, interval_), [this] { start_cycle(); });
  }
  if (waiting_ || has_bulk_edits_) {
    decide_edits_soon();
  }
}

}  // namespace trimtab::daemon
