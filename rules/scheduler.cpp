#include "rules/scheduler.h"

#include <algorithm>
#include <utility>

namespace trimtab::rules {
namespace {

/// With the waits between them, that is some 80 cycles, by when a target has a past of its own.
constexpr int most_failed_warm_starts = 8;
constexpr int longest_rest_in_cycles = 16;
/// So that a fleet whose targets keep changing has its history read for a small share of the time.
constexpr int rest_after_success = 4;

}  // namespace

void Scheduler::take_rules(Rules rules) {
  rules_ = std::move(rules);
  dependencies_ = Dependencies(rules_);
  indices_.clear();
  for (const Rule& rule : rules_) {
    indices_.emplace(rule.id, indices_.size());
  }
}

void Scheduler::limit_to(Rules rules) {
  is_limited_ = true;
  take_rules(std::move(rules));
}

void Scheduler::follow_rules() {
  if (is_limited_ || std::exchange(revision_, engine_.revision()) == engine_.revision()) {
    return;
  }
  take_rules(engine_.rules());
  std::erase_if(rests_, [&](const auto& entry) {
    return !indices_.contains(entry.first) || engine_.is_affected_by_edits(entry.first);
  });
}

void Scheduler::drop_void_warm_starts() {
  std::erase_if(warm_starts_, [&](const auto& entry) {
    const auto& [id, pending] = entry;
    const bool is_void = !pending.is_late || !indices_.contains(id) ||
                         rules_[indices_.at(id)].kind != pending.warm_start.rule().kind;
    if (is_void) {
      source_.cancel_history(id);
    }
    return is_void;
  });
}

std::vector<const Rule*> Scheduler::begin(Moment time, Scope scope) {
  follow_rules();
  time_ = time;
  overdue_ = false;
  agenda_.clear();
  drop_void_warm_starts();
  tasks_.assign(dependencies_.nodes(), {});
  const auto hold_dependants = [&](std::size_t node) {
    for (const std::size_t dependant : dependencies_.dependants(node)) {
      ++tasks_[dependant].waits_for;
    }
  };
  std::vector<const Rule*> due;
  for (std::size_t index = 0; index < rules_.size(); ++index) {
    if (scope == Scope::all || engine_.is_affected_by_edits(rules_[index].id)) {
      due.push_back(&rules_[index]);
      tasks_[index].phase = Phase::waiting;
      hold_dependants(index);
    }
  }
  if (tasks_[dependencies_.all_fleets()].waits_for > 0) {
    hold_dependants(dependencies_.all_fleets());
  }
  undecided_ = due.size();
  return due;
}

bool Scheduler::withdraw(const RuleId& rule) {
  if (warm_starts_.contains(rule)) {
    source_.cancel_history(rule);
    warm_starts_.erase(rule);
  }
  rests_.erase(rule);
  const auto found = indices_.find(rule);
  if (undecided_ == 0 || found == indices_.end() || tasks_[found->second].phase == Phase::decided) {
    return false;
  }
  conclude(found->second);
  return true;
}

void Scheduler::consider(const RuleId& rule) {
  agenda_.push_back(indices_.at(rule));
  work();
}

void Scheduler::consider_all() {
  for (std::size_t index = 0; index < rules_.size(); ++index) {
    if (tasks_[index].phase == Phase::waiting) {
      agenda_.push_back(index);
    }
  }
  work();
}

void Scheduler::end_warm_start(const RuleId& rule, bool complete) {
  auto ended = warm_starts_.extract(rule);
  if (!ended) {
    return;
  }
  auto& [warm_start, is_late] = ended.mapped();
  if (is_late || !complete) {
    rest_after(warm_start, complete);
  }
  if (complete && is_late) {
    engine_.finish_late_warm_start(std::move(warm_start));
  } else if (complete) {
    engine_.finish_warm_start(std::move(warm_start));
  }
  if (!is_late) {
    decide(indices_.at(ended.key()));
    work();
  }
}

void Scheduler::rest_after(const WarmStart& warm_start, bool complete) {
  const Duration interval = warm_start.rule().policy()->interval;
  Rest& rest = rests_[warm_start.rule().id];
  rest.failures = complete ? 0 : rest.failures + 1;
  const Duration took = time_.steady - warm_start.present().steady + interval;
  const Duration length = complete ? rest_after_success * took
                                   : interval * std::min(1 << (rest.failures - 1), longest_rest_in_cycles);
  // Cycles are not to the millisecond an interval apart.
  rest.ends =
      rest.failures < most_failed_warm_starts ? time_.steady + length - (interval / 2) : Instant::max();
}

void Scheduler::read_history_late(const Rule& rule) {
  if (const auto rest = rests_.find(rule.id);
      warm_starts_.contains(rule.id) || (rest != rests_.end() && time_.steady < rest->second.ends)) {
    return;
  }
  if (auto wanted = engine_.begin_late_warm_start(rule.id, time_)) {
    source_.read_history(
        warm_starts_.emplace(rule.id, PendingPast{std::move(*wanted), true}).first->second.warm_start);
  }
}

std::vector<RuleId> Scheduler::stop_waiting_for_history() {
  std::vector<RuleId> waiting;
  for (auto& [rule, pending] : warm_starts_) {
    if (!std::exchange(pending.is_late, true)) {
      waiting.push_back(rule);
    }
  }
  for (const RuleId& rule : waiting) {
    if (warm_starts_.at(rule).warm_start.targets().size() > most_targets_of_a_late_warm_start) {
      source_.cancel_history(rule);
      warm_starts_.erase(rule);
    }
  }
  return waiting;
}

std::size_t Scheduler::finish() {
  overdue_ = true;
  const std::vector<RuleId> without_past = stop_waiting_for_history();
  for (const RuleId& rule : without_past) {
    decide(indices_.at(rule));
  }
  consider_all();
  // Those that wait for each other.
  for (std::size_t index = 0; undecided_ > 0 && index < rules_.size(); ++index) {
    if (tasks_[index].phase != Phase::decided) {
      decide(index);
    }
  }
  if (!is_limited_) {
    source_.take_report(engine_.end_cycle(time_));
  }
  return without_past.size();
}

void Scheduler::work() {
  if (std::exchange(working_, true)) {
    return;
  }
  for (; !agenda_.empty(); agenda_.pop_front()) {
    const std::size_t index = agenda_.front();
    if (const Task& task = tasks_[index];
        task.phase == Phase::waiting && task.waits_for == 0 && (overdue_ || is_ready(rules_[index]))) {
      start(index);
    }
  }
  working_ = false;
}

bool Scheduler::is_ready(const Rule& rule) {
  const CycleSource::Progress progress = source_.progress(rule);
  return progress != CycleSource::Progress::waiting && source_.knows_workloads(rule) &&
         (progress == CycleSource::Progress::complete || !engine_.needs_fallback(rule.id, source_, time_));
}

void Scheduler::start(std::size_t index) {
  const Rule& rule = rules_[index];
  const bool may_read = !overdue_ && source_.offers_history(rule);
  if (auto wanted = may_read && !warm_starts_.contains(rule.id)
                        ? engine_.begin_warm_start(rule.id, source_, time_)
                        : std::nullopt) {
    tasks_[index].phase = Phase::warming;
    source_.read_history(
        warm_starts_.emplace(rule.id, PendingPast{std::move(*wanted)}).first->second.warm_start);
    return;
  }
  decide(index);
  if (may_read) {
    read_history_late(rule);
  }
}

void Scheduler::decide(std::size_t index) {
  conclude(index);
  source_.take_report(engine_.decide(rules_[index].id, source_, time_));
}

// Its dependants only join the agenda, so they are still decided after it.
void Scheduler::conclude(std::size_t index) {
  tasks_[index].phase = Phase::decided;
  --undecided_;
  release_dependants(index);
}

void Scheduler::release_dependants(std::size_t node) {
  for (const std::size_t dependant : dependencies_.dependants(node)) {
    if (--tasks_[dependant].waits_for > 0) {
      continue;
    }
    if (dependant == dependencies_.all_fleets()) {
      release_dependants(dependant);
    } else {
      agenda_.push_back(dependant);
    }
  }
}

}  // namespace trimtab::rules
