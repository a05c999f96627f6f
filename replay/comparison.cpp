#include "replay/comparison.h"

#include <algorithm>
#include <utility>

namespace trimtab::replay {
namespace {

using rules::Signal;

/// What an HPA's query for the same thing would give. It knows nothing of `valid`, `on_empty` or `on_nan`.
std::optional<double> raw_value(const Signal& signal, std::span<const double> values) {
  using breaker::Reduce;
  if (values.empty()) {
    return std::nullopt;
  }
  const bool mean_of_pods = signal.pods_per_replica && signal.kind == Signal::Kind::level;
  const Reduce reduce = signal.query.screen.reduce.value_or(mean_of_pods ? Reduce::avg : Reduce::sum);
  double result = values.front();
  for (const double value : values.subspan(1)) {
    result = combine(result, value, reduce);
  }
  return reduce == Reduce::avg ? result / static_cast<double>(values.size()) : result;
}

}  // namespace

void Comparison::observe(const Simulation::Outcome& outcome) {
  const rules::Decision& decision = outcome.decision;
  const auto [now, wall] = decision.time;
  findings_.rule = decision.rule;
  signals_.resize(decision.signals.size());
  demand_ = read_demand(outcome);
  std::vector<render::Mark>& marks = findings_.marks;
  if (detailed_ && (marks.empty() || !marks.back().stands_for(decision))) {
    marks.push_back(render::Mark::of(decision));
  }
  if (outcome.workload == nullptr) {
    waited_ = waited_ || !started_;
    return;
  }
  started_ = started_.value_or(wall);
  time_breaker(decision);
  const Replicas current = decision.counts->current;
  Running& running =
      running_ ? *running_ : running_.emplace(Running{current, {current, now}, {current, model_.startup}});
  tally(findings_.policy, *outcome.workload, std::exchange(running.under_policy, outcome.workload->count()),
        decision);
  if (detailed_) {
    findings_.demand.add(wall, demand_);
    findings_.ready.add(wall, outcome.workload->ready());
  }

  const Replicas hpa_before = running.under_hpa.count();
  running.under_hpa.advance(now);
  running.hpa.run(read_metrics(outcome), decision.rule->limits.base, now, running.under_hpa);
  tally(findings_.hpa, running.under_hpa, hpa_before, decision);

  if (outcome.actual && !running.actual) {
    running.actual.emplace(*outcome.actual, model_.startup);
  }
  if (running.actual) {
    const Replicas before = running.actual->count();
    running.actual->scale(outcome.actual.value_or(before), now);
    tally(findings_.actual ? *findings_.actual : findings_.actual.emplace(), *running.actual, before,
          decision);
  }
}

void Comparison::retire(WallTime time) {
  running_.reset();
  signals_.clear();
  for (render::Track* track :
       {&findings_.demand, &findings_.ready, &findings_.policy.replicas, &findings_.hpa.replicas}) {
    track->add(time, std::nullopt);
  }
  if (findings_.actual) {
    findings_.actual->replicas.add(time, std::nullopt);
  }
  if (detailed_) {
    findings_.marks.push_back({.time = time,
                               .reason = rules::Reason::current_unknown,
                               .sentence = "retired, because `current` no longer has it"});
  }
}

void Comparison::time_breaker(const rules::Decision& decision) {
  if (decision.breaker == breaker::State::closed) {
    return;
  }
  const Duration interval = decision.rule->interval;
  BreakerTime& time = findings_.breaker;
  time.not_closed += interval;
  time.open += is_tripped(decision.breaker) ? interval : Duration::zero();
  last_faults_ = decision.faulty() ? decision.faults() : last_faults_;
  for (std::size_t fault = 0; fault < last_faults_.size(); ++fault) {
    time.by_fault.at(fault) += last_faults_[fault] ? interval : Duration::zero();
  }
}

// A jump counts, believed or not: leaving it out would hide what waiting for a real surge costs.
std::optional<double> Comparison::read_demand(const Simulation::Outcome& outcome) {
  std::optional<double> demand;
  for (std::size_t index = 0; index < signals_.size(); ++index) {
    const Signal& signal = outcome.decision.rule->signals[index];
    const rules::SignalReading& reading = outcome.decision.signals[index];
    std::optional<double>& value = signals_[index].value;
    if (signal.kind != Signal::Kind::total) {
      continue;
    }
    if (reading.use == rules::Use::believed || reading.use == rules::Use::covered) {
      value = reading.value;
    } else if (const auto raw =
                   outcome.recorded
                       .measure(signal.query, outcome.decision.target, signal.pods_per_replica.has_value())
                       .verdict) {
      value = *raw;
    }
    if (value) {
      demand = std::max(demand.value_or(0), *value / reading.goal * model_.utilization);
    }
  }
  return demand;
}

std::vector<StockHpa::Metric> Comparison::read_metrics(const Simulation::Outcome& outcome) {
  std::vector<StockHpa::Metric> metrics;
  for (std::size_t index = 0; index < signals_.size(); ++index) {
    const Signal& signal = outcome.decision.rule->signals[index];
    const std::span<const double> values = outcome.recorded.values(signal.query, outcome.decision.target);
    signals_[index].seen = signals_[index].seen || !signal.optional || !values.empty();
    if (signals_[index].seen) {
      metrics.push_back({signal.kind, outcome.decision.signals[index].goal, raw_value(signal, values)});
    }
  }
  return metrics;
}

void Comparison::tally(Contender& contender, const Workload& workload, Replicas before,
                       const rules::Decision& decision) const {
  const double hours = to_seconds(decision.rule->interval) / 3600;
  const double demand = demand_.value_or(0);
  contender.score.add({workload.count() * hours, demand * hours,
                       std::max(demand - workload.ready(), 0.0) * hours, workload.count() != before ? 1 : 0});
  if (detailed_) {
    contender.replicas.add(decision.time.wall, workload.count());
  }
}

}  // namespace trimtab::replay
