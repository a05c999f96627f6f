#include "rules/engine.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <span>
#include <unordered_set>
#include <variant>

#include "rules/target/recommendation.h"
#include "rules/target/step.h"
#include "rules/write/publisher.h"

namespace trimtab::rules {
namespace {

std::vector<std::string> namespaces_of(const Fleet& fleet) {
  if (const WorkloadSelector* watch = fleet.policy.watch()) {
    return watch->namespaces;
  }
  const std::optional<Join>& each = std::get<Query>(fleet.policy.current).grouping.each;
  return each && each->namespace_label ? std::vector<std::string>() : std::vector{fleet.name_space};
}

}  // namespace

Report Engine::upsert(Rule rule) {
  Report report;
  rules_.upsert(std::move(rule), report);
  return report;
}

Report Engine::remove(const RuleId& id) {
  Report report;
  rules_.remove(id, report);
  return report;
}

Engine::Reload Engine::reload(const Rules& rules, Replace replace) {
  Reload done;
  std::unordered_set<RuleId, RuleIdHash> wanted;
  for (const Rule& rule : rules) {
    wanted.insert(rule.id);
    const ActiveRule* known = rules_.find(rule.id);
    if (known != nullptr && replace == Replace::changed && *known->rule.kind == *rule.kind) {
      rules_.relocate(rule);
    } else {
      done.edits.upserted.push_back(rule);
    }
  }
  for (const ActiveRule* active : rules_.ordered()) {
    if (!wanted.contains(active->rule.id)) {
      done.edits.removed.push_back(active->rule.id);
    }
  }
  for (const RuleId& id : done.edits.removed) {
    rules_.remove(id, done.report);
  }
  for (const Rule& rule : done.edits.upserted) {
    rules_.upsert(rule, done.report);
  }
  return done;
}

Rules Engine::rules() const {
  Rules all;
  all.reserve(rules_.ordered().size());
  std::ranges::transform(rules_.ordered(), std::back_inserter(all), &ActiveRule::rule);
  return all;
}

bool Engine::is_affected_by_edits(const RuleId& id) const {
  const ActiveRule& active = rules_.at(id);
  return active.edited || (active.rule.as<Fleet>() != nullptr && ownership_.awaits_fleets());
}

std::shared_ptr<const BudgetRoom> Engine::room_for(const TargetId& target, const TargetPolicy& policy) {
  return policy.budget ? ledgers_[policy.budget->budget.name].room_for(target, *policy.budget) : nullptr;
}

void Engine::post_claim(const Target& target, const TargetPolicy& policy) {
  if (policy.budget) {
    ledgers_[policy.budget->budget.name].post(*target.published, *policy.budget, target.state.workload.claim);
  }
}

void Engine::reconsider(TargetHandle handle, Instant now, Report& report) {
  Target& target = targets_[handle];
  if (target.owner == nullptr || !target.published) {
    return;
  }
  const std::vector<RulePart> parts = parts_of(target.owner->rule);
  // After a reload, the signals of its last cycle may be another policy's.
  const auto part =
      std::ranges::find(parts, target.state.readings->policy.get(),
                        [](const RulePart& each) -> const ScalingPolicy* { return &each.policy; });
  if (part == parts.end() || part->policy.watch() == nullptr) {
    return;
  }
  const WorkloadCache& workloads = target.owner->workloads[static_cast<std::size_t>(part - parts.begin())];
  if (workloads.is_awaited) {
    return;
  }
  if (!workloads.lost && !workloads.find(targets_.id(handle))) {
    rules_.cancel_write(handle, report);
    return;
  }
  auto update = observe_update(part->policy, workloads, targets_.id(handle));
  if (update) {
    update->budget = room_for(targets_.id(handle), part->policy);
  }
  Publisher(leadership_, workloads, now, report)
      .publish_revision(target, update ? revise(target.state, *update, now) : nullptr);
  post_claim(target, part->policy);
}

Report Engine::replace_workloads(const PartId& part, WorkloadCache workloads, Instant now) {
  Report report;
  ActiveRule& active = rules_.at(part.rule);
  active.workloads.at(part.index) = std::move(workloads);
  const std::span<const TargetHandle> members = active.members;
  for (const TargetHandle member :
       active.rule.as<Pool>() != nullptr ? members.subspan(part.index, 1) : members) {
    if (targets_.exists(member)) {
      reconsider(member, now, report);
    }
  }
  return report;
}

Report Engine::update_workload(const PartId& part, const TargetId& target,
                               std::shared_ptr<const WorkloadFacts> workload, Instant now) {
  Report report;
  auto& workloads = rules_.at(part.rule).workloads.at(part.index).workloads;
  bool is_news = false;
  if (!workload) {
    is_news = workloads.erase(target) > 0;
  } else if (auto& known = workloads[target]; !known || *known != *workload) {
    known = std::move(workload);
    is_news = true;
  }
  if (const auto handle = is_news ? targets_.find(target) : std::nullopt) {
    reconsider(*handle, now, report);
  }
  return report;
}

Report Engine::set_leadership(Leadership leadership, Instant now) {
  Report report;
  leadership_ = std::move(leadership);
  if (!leadership_->is_awaited) {
    targets_.for_each(
        [&](TargetHandle handle, const Target& /*target*/) { reconsider(handle, now, report); });
  }
  return report;
}

Report Engine::end_write(const TargetId& target, const WriteResult& result, Instant now) {
  Report report;
  if (const auto handle = targets_.find(target)) {
    if (const auto& writer = targets_[*handle].state.workload.writer) {
      writer->end(result);
    }
    reconsider(*handle, now, report);
  }
  return report;
}

void Engine::set_webhook_advice(const Decision& told, std::optional<Replicas> advice) {
  if (!told.is_pool()) {
    if (const auto handle = targets_.find(told.target)) {
      targets_[*handle].state.set_webhook_advice(advice);
    }
  } else if (ActivePool* pool = find_pool(told.target); pool != nullptr && pool->published) {
    const double unit = pool->published->policy->unit();
    pool->state.demand.set_webhook_advice(advice ? std::optional(round_up(*advice * unit)) : std::nullopt);
  }
}

ActivePool* Engine::find_pool(const TargetId& id) const {
  const ActiveRule* active = rules_.find(RuleId::of_pool(id));
  return active != nullptr ? &active->pool() : nullptr;
}

std::shared_ptr<Snapshot> Engine::snapshot() const {
  auto result = std::make_shared<Snapshot>();
  result->decisions.reserve(targets_.size());
  targets_.for_each([&](TargetHandle /*handle*/, const Target& target) {
    if (target.published) {
      result->decisions.push_back(target.published);
    }
  });
  for (const ActiveRule* active : rules_.ordered()) {
    if (const auto* recorder = std::get_if<Recorder>(&active->state);
        recorder != nullptr && recorder->recording()) {
      result->recordings.push_back(recorder->recording());
    } else if (active->rule.as<Pool>() != nullptr && active->pool().published) {
      result->pools.push_back(active->pool().published);
    } else if (const auto* fleet = std::get_if<FleetState>(&active->state);
               fleet != nullptr && fleet->is_unknown && fleet->discovery_error) {
      result->unknown_fleets.push_back(
          {active->rule.origin, namespaces_of(*active->rule.as<Fleet>()), *fleet->discovery_error});
    }
  }
  std::ranges::sort(result->pools, {}, &Decision::target);
  return result;
}

const Rule* Engine::rule_of(const TargetId& target) const {
  const auto handle = targets_.find(target);
  const ActiveRule* owner = handle ? targets_[*handle].owner : nullptr;
  return owner != nullptr ? &owner->rule : nullptr;
}

const Decision* Engine::decision_of(const TargetId& target) const {
  const auto handle = targets_.find(target);
  return handle ? targets_[*handle].published.get() : nullptr;
}

std::optional<bool> Engine::is_listed_by(const RuleId& fleet, const TargetId& target) const {
  const ActiveRule* active = rules_.find(fleet);
  if (active == nullptr) {
    return std::nullopt;
  }
  if (const WorkloadCache& cache = active->workloads.front();
      active->rule.as<Fleet>()->policy.watch() != nullptr) {
    const bool is_listed = cache.find(target) != nullptr;
    return is_listed || !cache.lost ? std::optional(is_listed) : std::nullopt;
  }
  const auto& state = std::get<FleetState>(active->state);
  const bool is_listed = rule_of(target) == &active->rule || state.ceded.contains(target);
  return state.is_unknown ? std::nullopt : std::optional(is_listed);
}

std::optional<Fault> Engine::why_empty(const RuleId& fleet) const {
  const ActiveRule& active = rules_.at(fleet);
  const auto& state = std::get<FleetState>(active.state);
  if (state.discovery_error || state.listed > 0) {
    return state.discovery_error;
  }
  return Fault{FaultKind::empty, watches(active.rule) ? "no workload matches" : "the result has no series"};
}

std::size_t Engine::clashes() const {
  std::size_t count = 0;
  for (const ActiveRule* active : rules_.ordered()) {
    if (const auto* fleet = std::get_if<FleetState>(&active->state)) {
      count += static_cast<std::size_t>(
          std::ranges::count(std::views::values(fleet->ceded), FleetState::Ceded::in_a_reported_clash));
    }
  }
  return count;
}

std::size_t Engine::refused() const {
  std::size_t count = 0;
  for (const ActiveRule* active : rules_.ordered()) {
    const auto* fleet = std::get_if<FleetState>(&active->state);
    count += fleet != nullptr ? fleet->refused : 0;
  }
  return count;
}

}  // namespace trimtab::rules
