#include "rules/scheduler.h"

#include <utility>

namespace trimtab::rules {

void Scheduler::follow_rules() {
  if (std::exchange(revision_, engine_.revision()) == engine_.revision()) {
    return;
  }
  rules_ = engine_.rules();
  dependencies_ = Dependencies(rules_);
  indices_.clear();
  for (const Rule& rule : rules_) {
    indices_.emplace(rule.id, indices_.size());
  }
}

std::vector<const Rule*> Scheduler::begin(Moment time, Scope scope) {
  follow_rules();
  time_ = time;
  overdue_ = false;
  warm_starts_.clear();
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
  const std::size_t index = indices_.at(rule);
  if (auto ended = warm_starts_.extract(index); ended) {
    if (complete) {
      engine_.finish_warm_start(std::move(ended.mapped()));
    }
    decide(index);
    work();
  }
}

void Scheduler::finish() {
  overdue_ = true;
  while (!warm_starts_.empty()) {
    end_warm_start(rules_[warm_starts_.begin()->first].id, false);
  }
  consider_all();
  source_.take_report(engine_.end_cycle(time_));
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
  if (auto wanted = !overdue_ && source_.offers_history(rule)
                        ? engine_.begin_warm_start(rule.id, source_, time_)
                        : std::nullopt) {
    tasks_[index].phase = Phase::warming;
    source_.read_history(warm_starts_.emplace(index, std::move(*wanted)).first->second);
  } else {
    decide(index);
  }
}

void Scheduler::decide(std::size_t index) {
  tasks_[index].phase = Phase::decided;
  --undecided_;
  source_.take_report(engine_.decide(rules_[index].id, source_, time_));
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
