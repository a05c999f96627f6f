#include "daemon/cycle_loop.h"

#include "core/clock.h"
#include "core/log.h"
#include "daemon/report_log.h"

namespace trimtab::daemon {
namespace {

/// Decisions are published without waiting for the slowest query, but not once for each of many rules.
constexpr Duration publication_delay(20);

}  // namespace

CycleLoop::CycleLoop(net::EventLoop& loop, exporter::Board& board, exporter::ProcessMetrics& metrics)
    : board_(board),
      metrics_(metrics),
      evaluator_(loop, engine_, Evaluator::Start::warm,
                 {.on_query = std::bind_front(&CycleLoop::on_query, this),
                  .on_job = [this](std::size_t, const rules::Answers&,
                                   const rules::Report& report) { on_job(report); },
                  .on_end = std::bind_front(&CycleLoop::on_cycle_end, this)}),
      webhooks_(loop, metrics, std::bind_front(&rules::Engine::advise, &engine_)),
      next_cycle_(loop),
      next_publication_(loop) {}

void CycleLoop::configure(const config::Settings& settings) {
  // A cycle under way ends first. Were it abandoned, a run of reloads could keep a target with a slow
  // query from ever being decided.
  if (!evaluator_.idle()) {
    waiting_ = settings;
    return;
  }
  waiting_.reset();
  interval_ = settings.interval;
  evaluator_.configure(settings);
  board_.expect_cycle(steady_now(), interval_);
  next_cycle_.cancel();
  start_cycle();
}

void CycleLoop::start_cycle() {
  const auto [time, allowed] = cadence_.begin(read_clocks(), interval_);
  time_ = time;
  started_ = std::chrono::steady_clock::now();
  evaluator_.start_cycle(time, allowed);
}

void CycleLoop::on_query(std::string_view promql, query::Latency latency, const breaker::Fault* failure) {
  metrics_.record_query(latency, failure);
  if (failure != nullptr) {
    log::debug("query failed ({}: {}): {}", name(failure->kind), failure->detail, promql);
  }
}

void CycleLoop::on_job(const rules::Report& report) {
  log_report(report);
  board_.remember(report.changes);
  for (const rules::WebhookEvent& event : report.webhooks) {
    webhooks_.tell(event);
  }
  if (!next_publication_.running()) {
    next_publication_.start(publication_delay, [this] { board_.publish(engine_.snapshot()); });
  }
}

void CycleLoop::on_cycle_end() {
  on_job(engine_.end_cycle(time_));
  next_publication_.cancel();
  const auto snapshot = engine_.snapshot();
  board_.publish(snapshot);

  const Moment now = read_clocks();
  metrics_.record_cycle(
      {now.wall, std::chrono::steady_clock::now() - started_, snapshot->decisions.size(), engine_.clashes()});
  board_.expect_cycle(now.steady, interval_);
  board_.mark_ready();
  if (waiting_) {
    next_cycle_.start(Duration::zero(), [this, settings = std::move(*waiting_)] { configure(settings); });
  } else {
    next_cycle_.start(cadence_.wait(now, interval_), [this] { start_cycle(); });
  }
}

}  // namespace trimtab::daemon
