#include "test/promises/engine_adapter.h"

#include "exporter/metrics/gauges.h"
#include "render/words.h"

namespace trimtab::promises {
namespace {

bool watches(const rules::Rule& rule, const std::string& target) {
  return rule.watch && (rule.is_fleet() || rule.name == target);
}

void merge_into(rules::Report& all, const rules::Report& more) {
  all.changes.insert(all.changes.end(), more.changes.begin(), more.changes.end());
  all.retired.insert(all.retired.end(), more.retired.begin(), more.retired.end());
  all.writes.insert(all.writes.end(), more.writes.begin(), more.writes.end());
}

std::string gauge_text(const rules::Snapshot& snapshot) {
  std::string text;
  exporter::GaugeTable::Position start;
  exporter::gauges_of(snapshot).write(start, text, std::string::npos);
  return text;
}

}  // namespace

rules::Report replace_workloads(test::Scenario& scenario, const Workloads& workloads, bool watch_is_lost) {
  rules::Report report;
  const rules::Rules& all = scenario.policy().rules;
  for (std::size_t job = 0; job < all.size(); ++job) {
    if (!all[job]->watch) {
      continue;
    }
    rules::WorkloadCache cache;
    if (watch_is_lost) {
      cache = rules::WorkloadCache::unknown({FaultKind::unreachable, "the watch is lost"});
    }
    for (const auto& [target, facts] : workloads) {
      if (watches(*all[job], target)) {
        cache.workloads[{"default", target}] = facts;
      }
    }
    merge_into(report, scenario.engine().see(job, std::move(cache), scenario.now().steady));
  }
  return report;
}

rules::Report update_workload(test::Scenario& scenario, const std::string& target,
                              const std::shared_ptr<const rules::WorkloadFacts>& facts) {
  rules::Report report;
  const rules::Rules& all = scenario.policy().rules;
  for (std::size_t job = 0; job < all.size(); ++job) {
    if (watches(*all[job], target)) {
      merge_into(report, scenario.engine().notice(job, {"default", target}, facts, scenario.now().steady));
    }
  }
  return report;
}

rules::Report set_leadership(test::Scenario& scenario, rules::Leadership::Role role) {
  return scenario.engine().lead({role, "another"}, scenario.now().steady);
}

rules::Report end_write(test::Scenario& scenario, const rules::WriteOrder& order,
                        rules::WriteResult::Outcome outcome) {
  return scenario.engine().end_write(order.target, {outcome, rules::WriteError::forbidden, "no"},
                                     scenario.now().steady);
}

rules::Snapshot::Entry decision_of(const rules::Snapshot& snapshot, const std::string& target) {
  for (const rules::Snapshot::Entry& decision : snapshot.decisions) {
    if (decision->target.name == target) {
      return decision;
    }
  }
  return nullptr;
}

std::string gauges_of(const rules::Snapshot::Entry& decision) {
  return gauge_text({.decisions = {decision}});
}

std::string PoolDecision::sentence() const {
  return render::sentence(*snapshot->pools.front());
}

std::string PoolDecision::gauges() const {
  return gauge_text({.pools = snapshot->pools});
}

std::optional<PoolDecision> pool_decision_of(const std::shared_ptr<const rules::Snapshot>& snapshot) {
  if (snapshot->pools.empty()) {
    return std::nullopt;
  }
  const rules::Decision& pool = *snapshot->pools.front();
  PoolDecision result{
      .time = pool.time.steady, .faulty = pool.faulty(), .reason = pool.reason(), .snapshot = snapshot};
  if (pool.counts) {
    result.desired = pool.rule->in_units(pool.counts->desired);
    result.recommended = pool.rule->in_units(pool.counts->recommended);
  }
  return result;
}

}  // namespace trimtab::promises
