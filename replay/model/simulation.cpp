#include "replay/model/simulation.h"

#include <algorithm>
#include <cmath>

#include "rules/pool/mix.h"
#include "rules/target/want.h"

namespace trimtab::replay {
namespace {

using rules::Signal;

std::optional<Replicas> count_in(const rules::Inputs& inputs, const rules::Query& query,
                                 const TargetId& target) {
  const Verdict verdict = breaker::judge_count(inputs.measure(query, target).verdict);
  return verdict ? std::optional(static_cast<Replicas>(*verdict)) : std::nullopt;
}

rules::Bounds first_bounds(const rules::Inputs& inputs) {
  return rules::BoundsPolicy{inputs.rule()->limits.base}.in_force({}, inputs.scheduled_bounds(),
                                                                  std::nullopt);
}

std::size_t place_in(const rules::PoolSettings& pool, const TargetId& variant) {
  return static_cast<std::size_t>(std::ranges::find(pool.variants, variant, &rules::Variant::target) -
                                  pool.variants.begin());
}

// A level says nothing of the count, but it was measured on those that were ready or reporting.
Replicas first_want(const rules::Inputs& inputs, const TargetId& target) {
  const rules::Rule& rule = *inputs.rule();
  const Replicas ready = rule.ready ? count_in(inputs, *rule.ready, target).value_or(1) : 1;
  Replicas want = 0;
  for (const Signal& signal : rule.signals) {
    const breaker::Measurement measured =
        inputs.measure(signal.query, target, signal.pods_per_replica.has_value());
    const double reporting = static_cast<double>(measured.pods) / signal.pods_per_replica.value_or(1);
    want = std::max(want, signal.kind == Signal::Kind::total
                              ? rules::round_up(measured.verdict.value_or(0) / signal.goal * rule.unit())
                              : std::max({ready, rules::round_up(reporting), 1}));
  }
  const rules::Bounds bounds = first_bounds(inputs);
  return std::clamp(want, bounds.min, bounds.max);
}

const Signal* per_pod_signal(const rules::Rule& rule, const rules::Query& query) {
  const auto found = std::ranges::find_if(rule.signals, [&](const Signal& signal) {
    return signal.pods_per_replica &&
           (&signal.query == &query || std::get_if<rules::Query>(&signal.fallback) == &query);
  });
  return found == rule.signals.end() ? nullptr : &*found;
}

/// A total stays the same, and so does a level's mean.
void spread(breaker::Measurement& measured, const Signal& signal, double pods) {
  const double whole = std::clamp(std::round(pods), 1.0, 1e9);
  if (signal.kind == Signal::Kind::level) {
    *measured.verdict *= whole / static_cast<double>(measured.pods);
  }
  measured.pods = static_cast<std::size_t>(whole);
}

}  // namespace

Simulation::Simulation(rules::Rules rules, Settings settings)
    : policy_{std::move(rules)}, order_(policy_.order()), settings_(settings) {
  engine_.configure(policy_);
  for (const auto& rule : policy_.rules) {
    jobs_.emplace(rule.get(), jobs_.size());
  }
}

std::vector<TargetId> Simulation::run_cycle(const Frame& frame,
                                            const std::function<void(const Outcome&)>& observe) {
  const Moment now = moment_at(frame.time);
  std::vector<TargetId> gone;
  recorded_.clear();
  for (std::size_t job = 0; job < policy_.rules.size(); ++job) {
    recorded_.emplace_back(policy_.rules[job], frame.answers, now, engine_.watched(job));
  }
  for (const std::size_t job : order_) {
    const auto carry_over = [&](const rules::Query& query, const TargetId& target,
                                breaker::Measurement& measured) {
      const auto& pool = policy_.rules[job]->pool;
      const std::size_t own = pool ? job + 1 + place_in(*pool, target) : job;
      amend({frame, recorded_[own], target}, query, measured);
    };
    for (const TargetId& retired : engine_.decide(job, frame.answers, now, carry_over).retired) {
      workloads_.erase(gone.emplace_back(retired));
    }
  }
  engine_.end_cycle(now);
  const auto snapshot = engine_.snapshot();
  for (const auto& decision : snapshot->decisions) {
    if (const auto found = workloads_.find(decision->target); found != workloads_.end() && decision->counts) {
      found->second.scale(decision->counts->desired, now.steady);
    }
    observe(outcome_of(*decision, frame));
  }
  for (const auto& pool : snapshot->pools) {
    Outcome outcome{*pool, recorded_[jobs_.at(pool->rule.get())]};
    for (const rules::Variant& variant : pool->rule->pool->variants) {
      outcome.variants.push_back(outcome_of(*snapshot->find(variant.target), frame));
    }
    observe(outcome);
  }
  return gone;
}

Simulation::Outcome Simulation::outcome_of(const rules::Decision& decision, const Frame& frame) {
  const rules::Inputs& recorded = recorded_[jobs_.at(decision.rule.get())];
  const rules::Query& current = decision.rule->current;
  const auto found = workloads_.find(decision.target);
  return {
      decision, recorded,
      frame.origin(current) == Origin::recorded ? count_in(recorded, current, decision.target) : std::nullopt,
      found == workloads_.end() || !decision.counts ? nullptr : &found->second};
}

/// What the first values want.
Replicas Simulation::first_count(const Subject& subject) const {
  const std::size_t job = jobs_.at(subject.recorded.rule().get());
  const std::size_t decider = policy_.decider_of(job);
  if (decider == job) {
    return first_want(subject.recorded, subject.target);
  }
  const rules::Rule& pool = *policy_.rules[decider];
  std::vector<rules::Offer> offers;
  for (const rules::Variant& variant : pool.pool->variants) {
    const rules::Bounds bounds = first_bounds(recorded_[decider + 1 + offers.size()]);
    offers.push_back({variant.size, variant.cost, bounds.min, bounds.max});
  }
  return rules::cheapest_mix(first_want(recorded_[decider], pool.id()), offers)[job - decider - 1];
}

// A count that could not be read then cannot be read now either, unless a given start precedes the first.
void Simulation::amend_current(const Subject& subject, Verdict& verdict) {
  if (breaker::judge_count(verdict)) {
    counted_.insert(subject.target);
  } else if (settings_.start && !counted_.contains(subject.target)) {
    verdict = *settings_.start;
  } else {
    return;
  }
  const auto read = static_cast<Replicas>(*verdict);
  const Origin origin = subject.frame.origin(subject.recorded.rule()->current);
  auto found = workloads_.find(subject.target);
  if (found == workloads_.end()) {
    const Replicas own = origin == Origin::assumed ? first_count(subject) : read;
    found = workloads_.try_emplace(subject.target, settings_.start.value_or(own), settings_.startup).first;
  }
  Workload& workload = found->second;
  workload.scale(origin == Origin::given ? read : workload.count(), subject.recorded.now().steady);
  verdict = workload.count();
}

void Simulation::amend(const Subject& subject, const rules::Query& query, breaker::Measurement& measured) {
  const rules::Rule& rule = *subject.recorded.rule();
  if (&query == &rule.current) {
    amend_current(subject, measured.verdict);
    return;
  }
  const bool is_ready = rule.ready && &query == &*rule.ready;
  const Signal* signal = measured.pods > 0 && measured.verdict ? per_pod_signal(rule, query) : nullptr;
  const auto found = is_ready || signal != nullptr ? workloads_.find(subject.target) : workloads_.end();
  if (found == workloads_.end() || subject.frame.origin(query) == Origin::given) {
    return;
  }
  const Replicas simulated = rule.ready ? found->second.ready() : found->second.count();
  if (is_ready) {
    // A workload that really was at zero may have had no ready count.
    if (measured.verdict || count_in(subject.recorded, rule.current, subject.target) == 0) {
      measured.verdict = simulated;
    }
    return;
  }
  const rules::Query& count = rule.ready ? *rule.ready : rule.current;
  const Replicas real = subject.frame.origin(count) == Origin::assumed
                            ? simulated
                            : count_in(subject.recorded, count, subject.target).value_or(0);
  if (subject.frame.origin(query) == Origin::recorded && real > 0) {
    // The same share of the pods is silent.
    spread(measured, *signal, static_cast<double>(measured.pods) * simulated / real);
  } else {
    spread(measured, *signal,
           static_cast<double>(subject.frame.origin(count) == Origin::given ? real : simulated) *
               signal->pods_per_replica.value_or(1));
  }
}

}  // namespace trimtab::replay
