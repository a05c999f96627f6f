#include "test/promises/engine_adapter.h"

#include "exporter/metrics/gauges.h"
#include "render/words.h"

namespace trimtab::promises {
namespace {

/// Calls `visit` with each part of a rule that watches, and with a test of whether a target is that part's.
void for_each_watch(const test::Scenario& scenario, const auto& visit) {
  for (const rules::Rule& rule : scenario.configured()) {
    const std::vector<rules::RulePart> parts = parts_of(rule);
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const TargetId* own = parts[index].target;
      if (parts[index].policy.watch() != nullptr) {
        visit(rules::PartId{rule.id, index},
              [own](const std::string& target) { return own == nullptr || own->name == target; });
      }
    }
  }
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
  for_each_watch(scenario, [&](const rules::PartId& part, const auto& has) {
    rules::WorkloadCache cache;
    if (watch_is_lost) {
      cache = rules::WorkloadCache::unknown({FaultKind::unreachable, "the watch is lost"});
    }
    for (const auto& [target, facts] : workloads) {
      if (has(target)) {
        cache.workloads[{"default", target}] = facts;
      }
    }
    merge_into(report, scenario.engine().replace_workloads(part, std::move(cache), scenario.now().steady));
  });
  return report;
}

rules::Report update_workload(test::Scenario& scenario, const std::string& target,
                              const std::shared_ptr<const rules::WorkloadFacts>& facts) {
  rules::Report report;
  for_each_watch(scenario, [&](const rules::PartId& part, const auto& has) {
    if (has(target)) {
      merge_into(report,
                 scenario.engine().update_workload(part, {"default", target}, facts, scenario.now().steady));
    }
  });
  return report;
}

rules::Report set_leadership(test::Scenario& scenario, rules::Leadership::Role role) {
  return scenario.engine().set_leadership({role, "another"}, scenario.now().steady);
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
    result.desired = pool.policy->in_units(pool.counts->desired);
    result.recommended = pool.policy->in_units(pool.counts->recommended);
  }
  return result;
}

}  // namespace trimtab::promises
