#include "rules/target/workload_reading.h"

#include <algorithm>

namespace trimtab::rules {
namespace {

void take(Reading& reading, double value) {
  reading.verdict = value;
  reading.use = ReadingStatus::believed;
  reading.last_accepted = value;
}

void reread_checks(Decision& next, const WorkloadCache& watched) {
  const Rule& rule = *next.rule;
  for (Reading& check : next.checks) {
    if (check.name == fact::rollout && rule.rollout->kubernetes_field) {
      take(check, next.workload->rolling_out ? 1 : 0);
    } else if (check.name == fact::state && rule.state->kubernetes_field) {
      if (auto state = watched.state_of(next.target, *rule.watch)) {
        next.state = std::move(*state);
        take(check, 1);
      }
    }
  }
}

}  // namespace

void read_workload(Decision& next, const Decision* previous, const WorkloadCache& watched) {
  if (!next.rule->watch) {
    return;
  }
  next.workload = watched.find(next.target);
  if (previous != nullptr) {
    next.workload = next.workload ? next.workload : previous->workload;
    next.annotations = previous->annotations;
  }
  if (next.workload &&
      (previous == nullptr || previous->workload != next.workload || previous->rule != next.rule)) {
    const Annotations last = next.annotations ? *next.annotations : Annotations{};
    if (Annotations read = read_annotations(next.workload->annotations, *next.rule, last); read != last) {
      next.annotations = std::make_shared<const Annotations>(std::move(read));
    }
  }
  next.paused =
      watched.tense == Tense::present && next.annotations && next.annotations->paused_until > next.time.wall;
}

std::optional<Decision> reread_workload(const Decision& last, const WorkloadCache& watched) {
  const Verdict count = watched.read(Fact::current, last.target);
  if (!count || !last.workload) {
    return std::nullopt;
  }
  Decision next = last;
  read_workload(next, &last, watched);
  take(next.current, *count);
  reread_checks(next, watched);
  const bool same = last.current.verdict == *count && next.annotations == last.annotations &&
                    next.state == last.state &&
                    next.value_of(fact::rollout) == last.value_of(fact::rollout) &&
                    next.workload->autoscalers == last.workload->autoscalers;
  if (same) {
    return std::nullopt;
  }
  next.bounds = next.bounds_in_force(next.rule->limits.scheduled(next.time.wall));
  return next;
}

}  // namespace trimtab::rules
