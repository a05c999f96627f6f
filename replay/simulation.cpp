#include "replay/simulation.h"

#include <algorithm>
#include <cmath>

#include "rules/want.h"

namespace trimtab::replay {
namespace {

using rules::Signal;

std::optional<Replicas> count_in(const rules::Inputs& inputs, const rules::Query& query,
                                 const TargetId& target) {
  const breaker::Verdict verdict = breaker::judge_count(inputs.measure(query, target).verdict);
  return verdict ? std::optional(static_cast<Replicas>(*verdict)) : std::nullopt;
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
                              ? rules::round_up(measured.verdict.value_or(0) / signal.goal)
                              : std::max({ready, rules::round_up(reporting), 1}));
  }
  const rules::Bounds bounds =
      rules::Limits{rule.limits.base}.in_force({}, inputs.scheduled_bounds(), std::nullopt);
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
    : rules_(std::move(rules)), settings_(settings) {
  engine_.configure({rules_});
  for (const auto& rule : rules_) {
    jobs_.emplace(rule.get(), jobs_.size());
  }
}

std::vector<TargetId> Simulation::run_cycle(const Frame& frame,
                                            const std::function<void(const Outcome&)>& observe) {
  const Moment now = moment_at(frame.time);
  std::vector<TargetId> gone;
  recorded_.clear();
  for (std::size_t job = 0; job < rules_.size(); ++job) {
    recorded_.emplace_back(rules_[job], frame.answers, now, engine_.watched(job));
    const auto carry_over = [&](const rules::Query& query, const TargetId& target,
                                breaker::Measurement& measured) {
      amend({frame, recorded_.back(), target}, query, measured);
    };
    for (const TargetId& retired : engine_.decide(job, frame.answers, now, carry_over).retired) {
      workloads_.erase(gone.emplace_back(retired));
    }
  }
  engine_.end_cycle(now);
  const auto snapshot = engine_.snapshot();
  for (const auto& decision : snapshot->decisions) {
    const rules::Inputs& recorded = recorded_[jobs_.at(decision->rule.get())];
    const rules::Query& current = decision->rule->current;
    const auto found = workloads_.find(decision->target);
    Workload* workload = found == workloads_.end() || !decision->counts ? nullptr : &found->second;
    if (workload != nullptr) {
      workload->scale(decision->counts->desired, now.steady);
    }
    observe({*decision, recorded,
             frame.origin(current) == Origin::recorded ? count_in(recorded, current, decision->target)
                                                       : std::nullopt,
             workload});
  }
  return gone;
}

// A count that could not be read then cannot be read now either, unless a given start precedes the first.
void Simulation::amend_current(const Subject& subject, breaker::Verdict& verdict) {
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
    const Replicas own = origin == Origin::assumed ? first_want(subject.recorded, subject.target) : read;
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
