#include "rules/rule_table.h"

#include <memory>
#include <optional>

namespace trimtab::rules {
namespace {

void prepare_state(ActiveRule& active, const Rule& rule) {
  const bool is_new = !active.rule.kind;
  if (const auto* pool = rule.as<Pool>()) {
    // Its history is in parts, and another number of them would make it wrong.
    if (is_new || active.rule.policy()->unit() != pool->policy.unit()) {
      active.state = std::make_unique<ActivePool>();
    }
  } else if (is_new && rule.as<Fleet>() != nullptr) {
    active.state.emplace<FleetState>();
  } else if (is_new && rule.as<Record>() != nullptr) {
    active.state.emplace<Recorder>();
  }
}

}  // namespace

void RuleTable::upsert(Rule rule, Report& report) {
  ActiveRule& active = by_id_[rule.id];
  if (active.rule.kind) {
    ordered_.erase(&active);
    cancel_writes(active, report);
  }
  // A fleet with the same id has the same targets, even while Prometheus is down.
  if (active.rule.kind && rule.as<Pool>() != nullptr) {
    ownership_.release(active);
  }
  prepare_state(active, rule);
  active.rule = std::move(rule);
  active.edited = active.needs_warm_start = true;
  active.workloads.clear();
  for (const RulePart& part : parts_of(active.rule)) {
    active.workloads.push_back(part.policy.watch() != nullptr ? WorkloadCache::not_listed()
                                                              : WorkloadCache());
    if (const auto target = part.target != nullptr ? std::optional(targets_.add(*part.target)) : std::nullopt;
        target && targets_[*target].owner != &active) {
      cancel_write(*target, report);
      ownership_.claim(*target, active);
    }
  }
  ordered_.insert(&active);
  ++revision_;
}

void RuleTable::relocate(const Rule& rule) {
  if (ActiveRule& active = at(rule.id);
      active.rule.origin != rule.origin || active.rule.position != rule.position) {
    ordered_.erase(&active);
    active.rule.origin = rule.origin;
    active.rule.position = rule.position;
    ordered_.insert(&active);
    ++revision_;
  }
}

void RuleTable::remove(const RuleId& id, Report& report) {
  if (const auto found = by_id_.find(id); found != by_id_.end()) {
    cancel_writes(found->second, report);
    ownership_.release(found->second);
    ordered_.erase(&found->second);
    by_id_.erase(found);
    ++revision_;
  }
}

ActiveRule* RuleTable::find(const RuleId& id) {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : &found->second;
}

const ActiveRule* RuleTable::find(const RuleId& id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : &found->second;
}

void RuleTable::cancel_writes(const ActiveRule& rule, Report& report) {
  for (const TargetHandle member : rule.members) {
    if (targets_.exists(member) && targets_[member].owner == &rule) {
      cancel_write(member, report);
    }
  }
}

void RuleTable::cancel_write(TargetHandle target, Report& report) {
  if (const auto& writer = targets_[target].state.workload.writer; writer && writer->under_way()) {
    writer->end({WriteResult::Outcome::overtaken});
    report.cancelled_writes.push_back(targets_.id(target));
  }
}

}  // namespace trimtab::rules
