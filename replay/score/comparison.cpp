#include "replay/score/comparison.h"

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
  const Reduce reduce = signal.reduce_of_pods().value_or(Reduce::sum);
  double result = values.front();
  for (const double value : values.subspan(1)) {
    result = combine(result, value, reduce);
  }
  return reduce == Reduce::avg ? result / static_cast<double>(values.size()) : result;
}

/// An HPA has a queue's backlog alone, of which a replica should have what it finishes within `drain`.
double hpa_goal(const Signal& signal, const rules::SignalReading& reading) {
  const auto* backlog = std::get_if<rules::Backlog>(&signal.kind);
  if (backlog == nullptr) {
    return reading.goal;
  }
  const bool is_learned = reading.interpretation && reading.interpretation->queue;
  const double throughput =
      backlog->throughput.value_or(is_learned ? reading.interpretation->queue->throughput : 0);
  return std::max(throughput * to_seconds(backlog->drain), 1.0);
}

}  // namespace

void Comparison::observe(const Outcome& outcome, Rivals rivals) {
  const rules::Decision& decision = outcome.decision;
  findings_.settings = decision.policy;
  findings_.pool = decision.is_pool() ? decision.as_pool()->pool : nullptr;
  signals_.resize(decision.signals.size());
  demand_ = model_.reacts ? outcome.demand : read_demand(outcome);
  std::vector<render::Mark>& marks = findings_.marks;
  if (detailed_ && (marks.empty() || !marks.back().stands_for(decision))) {
    marks.push_back(render::Mark::of(decision));
  }
  if (decision.is_pool() ? !decision.counts : outcome.workload == nullptr) {
    waited_ = waited_ || !started_;
    return;
  }
  started_ = started_.value_or(decision.time.wall);
  time_breaker(decision);
  if (decision.is_pool()) {
    observe_pool(outcome);
  } else {
    observe_target(outcome, rivals);
  }
}

void Comparison::run_hpa(const Outcome& outcome, Rivals rivals) {
  const rules::Decision& decision = outcome.decision;
  const std::vector<StockHpa::Metric> metrics = read_metrics(outcome);
  Workload& workload = running_->under_hpa;
  const Replicas before = workload.count();
  workload.advance(decision.time.steady);
  running_->hpa.run(metrics, decision.policy->bounds.base, decision.time.steady, workload);
  tally(findings_.hpa ? *findings_.hpa : findings_.hpa.emplace(), workload, before, decision);
  if (rivals == Rivals::tuned_hpa) {
    hpa_trial_.add_cycle(metrics, demand_.value_or(0));
  }
}

void Comparison::observe_target(const Outcome& outcome, Rivals rivals) {
  const rules::Decision& decision = outcome.decision;
  const auto [now, wall] = decision.time;
  const Replicas current = decision.counts->current;
  if (!running_) {
    running_.emplace(Running{current, {current, now}, {current, model_.startup}});
    if (!model_.reacts) {
      hpa_trial_.begin({current, decision.policy->bounds.base, model_.startup, decision.policy->interval},
                       decision.time);
    }
  }
  Running& running = *running_;
  tally(findings_.policy, *outcome.workload, std::exchange(running.under_policy, outcome.workload->count()),
        decision);
  if (detailed_) {
    findings_.demand.add(wall, demand_);
    findings_.ready.add(wall, outcome.workload->ready());
    note_episode(findings_.policy.score);
  }

  if (!model_.reacts && rivals != Rivals::none) {
    run_hpa(outcome, rivals);
  }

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

void Comparison::observe_pool(const Outcome& outcome) {
  const rules::Decision& pool = outcome.decision;
  const auto [now, wall] = pool.time;
  const double hours = in_hours(pool.policy->interval);
  findings_.variants.resize(outcome.variants.size());
  variants_.resize(outcome.variants.size());
  Sum policy;
  Sum actual;
  for (std::size_t index = 0; index < outcome.variants.size(); ++index) {
    const Outcome& own = outcome.variants[index];
    const rules::Variant& variant = pool.as_pool()->pool->variants[index];
    auto& [count, real] = variants_[index];
    if (own.workload != nullptr) {
      const Replicas before =
          std::exchange(count, own.workload->count()).value_or(own.decision.counts->current);
      findings_.variants[index].score.add(policy.add(*own.workload, before, variant, hours));
      findings_.variants[index].replicas.add(wall, detailed_ ? std::optional<double>(*count) : std::nullopt);
    }
    if (own.actual && !real) {
      real.emplace(*own.actual, model_.startup);
    }
    if (real) {
      const Replicas before = real->count();
      real->scale(own.actual.value_or(before), now);
      actual.add(*real, before, variant, hours);
    }
  }
  policy.score.requests = outcome.requests;
  if (detailed_ && model_.has_requests) {
    findings_.requests.emplace_back(wall, outcome.requests);
    // Those that give up have come in earlier cycles.
    const double all = std::max(outcome.requests.all, outcome.requests.given_up);
    by_requests_.serve(all, all - outcome.requests.given_up, wall, pool.policy->interval);
  }
  tally(findings_.policy, policy, pool);
  if (std::ranges::all_of(variants_, [](const auto& variant) { return variant.second.has_value(); })) {
    tally(findings_.actual ? *findings_.actual : findings_.actual.emplace(), actual, pool);
  }
  if (detailed_) {
    findings_.demand.add(wall, demand_);
    findings_.ready.add(wall, pool.policy->in_units(policy.ready));
    note_episode(model_.has_requests ? by_requests_ : findings_.policy.score);
  }
}

void Comparison::note_episode(const Score& score) {
  std::vector<Episode>& episodes = findings_.episodes;
  if (!episodes.empty() && episodes.back().start == score.latest.start) {
    episodes.back() = score.latest;
  } else if (score.latest.unserved > 0) {
    episodes.push_back(score.latest);
  }
}

Score Comparison::Sum::add(const Workload& workload, Replicas before, const rules::Variant& variant,
                           double hours) {
  const Score own{.replica_hours = workload.count() * hours,
                  .changes = workload.count() != before ? 1 : 0,
                  .cost = workload.count() * hours * variant.cost};
  score.add(own);
  capacity += static_cast<double>(workload.count()) * variant.size.as_count();
  ready += static_cast<double>(workload.ready()) * variant.size.as_count();
  return own;
}

void Comparison::retire(WallTime time) {
  running_.reset();
  signals_.clear();
  for (render::Track* track : {&findings_.demand, &findings_.ready, &findings_.policy.replicas}) {
    track->add(time, std::nullopt);
  }
  for (std::optional<Contender>* other : {&findings_.hpa, &findings_.actual}) {
    if (*other) {
      (*other)->replicas.add(time, std::nullopt);
    }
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
  const Duration interval = decision.policy->interval;
  BreakerTime& time = findings_.breaker;
  time.not_closed += interval;
  time.open += is_tripped(decision.breaker) ? interval : Duration::zero();
  last_faults_ = decision.faulty() ? decision.faults() : last_faults_;
  for (std::size_t fault = 0; fault < last_faults_.size(); ++fault) {
    time.by_fault.at(fault) += last_faults_[fault] ? interval : Duration::zero();
  }
}

// A jump counts, believed or not: leaving it out would hide what waiting for a real surge costs.
std::optional<double> Comparison::read_demand(const Outcome& outcome) {
  std::optional<double> demand;
  for (std::size_t index = 0; index < signals_.size(); ++index) {
    const Signal& signal = outcome.decision.policy->signals[index];
    const rules::SignalReading& reading = outcome.decision.signals[index];
    std::optional<double>& value = signals_[index].value;
    if (!signal.is_total() || !signal.demand) {
      continue;
    }
    if (reading.status == rules::ReadingStatus::believed || reading.status == rules::ReadingStatus::covered) {
      value = reading.value;
    } else if (const auto raw =
                   outcome.recorded
                       .measure(signal.query, outcome.decision.target, outcome.decision.workload.get(),
                                signal.pods_per_replica.has_value())
                       .verdict) {
      value = *raw;
    }
    if (value) {
      demand = std::max(demand.value_or(0), *value / reading.goal * model_.utilization);
    }
  }
  return demand;
}

std::vector<StockHpa::Metric> Comparison::read_metrics(const Outcome& outcome) {
  std::vector<StockHpa::Metric> metrics;
  for (std::size_t index = 0; index < signals_.size(); ++index) {
    const Signal& signal = outcome.decision.policy->signals[index];
    const std::vector<double> values =
        outcome.recorded.values(signal.query, outcome.decision.target, outcome.decision.workload.get());
    signals_[index].seen = signals_[index].seen || !signal.optional || !values.empty();
    if (signals_[index].seen) {
      metrics.push_back({signal.is_level() ? StockHpa::Kind::level : StockHpa::Kind::total,
                         hpa_goal(signal, outcome.decision.signals[index]), raw_value(signal, values)});
    }
  }
  return metrics;
}

void Comparison::tally(Contender& contender, const Workload& workload, Replicas before,
                       const rules::Decision& decision) const {
  Sum sum;
  static const rules::Variant plain_replica;
  sum.add(workload, before, plain_replica, in_hours(decision.policy->interval));
  tally(contender, sum, decision);
}

void Comparison::tally(Contender& contender, const Sum& sum, const rules::Decision& decision) const {
  contender.score.add(sum.score);
  contender.score.serve(demand_.value_or(0), decision.policy->in_units(sum.ready), decision.time.wall,
                        decision.policy->interval);
  if (detailed_) {
    contender.replicas.add(decision.time.wall, decision.policy->in_units(sum.capacity));
  }
}

}  // namespace trimtab::replay
