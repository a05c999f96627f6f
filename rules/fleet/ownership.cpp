#include "rules/fleet/ownership.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "rules/observation/observer.h"
#include "rules/policy/rule_queries.h"
#include "rules/target/step.h"

namespace trimtab::rules {
namespace {

/// A rule that has been removed may go on holding a count, but not changing it.
std::shared_ptr<const TargetPolicy> frozen(TargetPolicy policy) {
  policy.breaker.action = breaker::Action::freeze;
  policy.write = false;
  return std::make_shared<const TargetPolicy>(std::move(policy));
}

}  // namespace

void Ownership::claim(TargetHandle target, ActiveRule& rule) {
  Target& claimed = targets_[target];
  claimed.owner = &rule;
  claimed.absence = {};
  claimed.wanted_elsewhere = false;
  rule.members.push_back(target);
  unclaimed_.erase(target);
}

void Ownership::release(ActiveRule& rule) {
  std::vector<std::shared_ptr<const TargetPolicy>> policies;
  for (const RulePart& part : parts_of(rule.rule)) {
    policies.push_back(frozen(part.policy));
  }
  for (std::size_t index = 0; index < rule.members.size(); ++index) {
    if (const TargetHandle member = rule.members[index];
        targets_.exists(member) && targets_[member].owner == &rule) {
      targets_[member].owner = nullptr;
      unclaimed_[member] = policies[rule.rule.as<Pool>() != nullptr ? index : 0];
      newly_released_ = true;
    }
  }
  rule.members.clear();
}

void Ownership::expire(TargetHandle target) {
  targets_[target].owner = nullptr;
  unclaimed_[target] = nullptr;
}

void Ownership::retire_unclaimed(const std::optional<Fault>& doubt, Moment now, Report& report) {
  const auto stays = [&](Target& target, const TargetPolicy* policy) {
    if (!doubt || policy == nullptr || !target.published) {
      return false;
    }
    if (doubt->kind != FaultKind::empty) {
      target.absence.note_unknown();
      return true;
    }
    return target.absence.note_missing(now.steady) < policy->forget_after;
  };
  for (const auto& [handle, policy] : std::exchange(unclaimed_, {})) {
    if (stays(targets_[handle], policy.get())) {
      unclaimed_.emplace(handle, policy);
      hold(handle, policy, *doubt, now, report);
    } else {
      report.retired.push_back(targets_.id(handle));
      targets_.remove(handle);
    }
  }
  std::ranges::sort(report.retired);
  newly_released_ = false;
}

void Ownership::hold(TargetHandle handle, const std::shared_ptr<const TargetPolicy>& policy,
                     const Fault& doubt, Moment now, Report& report) {
  const Answer unanswered(doubt);
  Answers answers;
  for_each_query(
      *policy, [&](const Query& query, QueryPurpose /*purpose*/) { answers.set(query.slot, {&unanswered}); });
  const WorkloadCache unseen = WorkloadCache::unknown(doubt);
  const TargetObserver observer(*policy, answers, unseen, now, CountSource::live);
  Target& target = targets_[handle];
  const Snapshot::Entry decision = step(policy, target.state, observer.observe(targets_.id(handle)));
  report.add_cycle(std::exchange(target.published, decision), decision);
}

}  // namespace trimtab::rules
