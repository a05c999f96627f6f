#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "core/memory/prefetch.h"
#include "rules/engine.h"
#include "rules/fleet/membership.h"
#include "rules/target/step.h"
#include "rules/write/publisher.h"

namespace trimtab::rules {
namespace {

/// So few that the memory of the old ones is still in the processor's cache when the next ones take it.
constexpr std::size_t decisions_in_a_batch = 64;

/// A fleet's history is dear, so it is read again only for a target that has something to gain.
bool waits_for_past(const Target& target) {
  if (target.state.knows_past || !target.published) {
    return false;
  }
  const Reason reason = target.published->reason();
  return reason == Reason::starting || reason == Reason::idle_wait;
}

}  // namespace

/// One cycle of one rule, of whichever kind.
class Engine::RuleCycle {
 public:
  RuleCycle(Engine& engine, ActiveRule& active, ObservationSource& source, Moment now, Report& report)
      : engine_(engine),
        targets_(engine.targets_),
        active_(active),
        source_(source),
        answers_(source.answers(active.rule)),
        now_(now),
        report_(report) {}

  void operator()(const NamedTarget& named) {
    const TargetObserver observer = observer_for(named.policy);
    decide(active_.members.front(), named.policy, observe(observer, named.id));
  }

  void operator()(const Fleet& fleet) {
    const TargetObserver observer = observer_for(fleet.policy);
    Membership membership(targets_, engine_.ownership_, active_, observer);
    const std::span<const TargetHandle> members = active_.members;
    for (std::size_t index = 0; index < members.size(); ++index) {
      if (index + 2 < members.size()) {
        prefetch(&targets_.id(members[index + 2]));
        prefetch(&targets_[members[index + 2]]);
        prefetch(targets_[members[index + 1]].published.get());
      }
      if (const Observation observation = observe(observer, targets_.id(members[index]));
          membership.keeps(members[index], observation.listed)) {
        decide(members[index], fleet.policy, observation);
        hand_over(targets_[members[index]].published);
      }
    }
    for (const TargetHandle member : membership.discover()) {
      decide(member, fleet.policy, observe(observer, targets_.id(member)));
    }
    active_.fleet().warmed.clear();
  }

  void operator()(const Pool& pool) {
    PoolObservation observation =
        observe_pool(pool, answers_, active_.workloads, now_, source_.count_source(),
                     std::bind_front(&RuleCycle::observe, this));
    observation.load.at_least_source = at_least_source(pool.policy, pool.id);
    observation.load.frozen_until = engine_.freezes_.end_for(pool.id.name_space, now_.wall);
    observation.load.has_load_history = source_.has_load_history();
    std::vector<TargetState*> variants;
    std::ranges::transform(active_.members, std::back_inserter(variants),
                           [&](TargetHandle member) { return &targets_[member].state; });
    PoolDecisions decisions =
        step_pool(active_.rule.share(pool), active_.pool().state, variants, std::move(observation));
    active_.misses_past = !active_.pool().state.demand.knows_past;
    ask_for_load_history(active_.pool().state.demand);
    report_.add_cycle(std::exchange(active_.pool().published, decisions.pool), decisions.pool);
    for (std::size_t index = 0; index < variants.size(); ++index) {
      publisher(index).publish_cycle(targets_[active_.members[index]], std::move(decisions.variants[index]));
      engine_.post_claim(targets_[active_.members[index]], pool.variants[index].policy);
    }
  }

  void operator()(const Record& record) {
    std::get<Recorder>(active_.state).step(active_.rule.share(record), answers_[record.query], now_);
  }

 private:
  TargetObserver observer_for(const TargetPolicy& policy) const {
    return {policy, answers_, active_.workloads.front(), now_, source_.count_source()};
  }

  Publisher publisher(std::size_t part) const {
    return {engine_.leadership_, active_.workloads[part], now_.steady, report_};
  }

  Observation observe(const TargetObserver& observer, const TargetId& target) const {
    Observation observation = source_.observe(active_.rule, observer, target);
    observation.at_least_source = at_least_source(observer.policy(), target);
    observation.budget = engine_.room_for(target, observer.policy());
    observation.has_load_history = source_.has_load_history();
    observation.standby = engine_.leadership_ && engine_.leadership_->role == Leadership::Role::standby;
    observation.frozen_until = engine_.freezes_.end_for(target.name_space, now_.wall);
    return observation;
  }

  std::optional<double> at_least_source(const ScalingPolicy& policy, const TargetId& target) const {
    if (!policy.at_least) {
      return std::nullopt;
    }
    const TargetId source = policy.at_least->source_for(target);
    const Decision* decision = nullptr;
    if (const ActivePool* pool = engine_.find_pool(source)) {
      decision = pool->published.get();
    } else if (const auto handle = targets_.find(source); handle && source != target) {
      decision = targets_[*handle].published.get();
    }
    if (decision == nullptr || !decision->counts) {
      return std::nullopt;
    }
    // Through a follower, a shadow's decision would be applied after all.
    const bool takes_real_count = decision->policy->shadow && !policy.shadow;
    return decision->policy->in_units(takes_real_count ? decision->counts->current
                                                       : decision->counts->desired);
  }

  void decide(TargetHandle handle, const TargetPolicy& policy, const Observation& observation) {
    Target& target = targets_[handle];
    publisher(0).publish_cycle(target, step(active_.rule.share(policy), target.state, observation));
    engine_.post_claim(target, policy);
    active_.misses_past = active_.misses_past || waits_for_past(target);
    ask_for_load_history(target.state);
  }

  void hand_over(const Snapshot::Entry& decision) {
    decided_.push_back(decision);
    if (decided_.size() == decisions_in_a_batch) {
      source_.take_decisions(decided_);
      decided_.clear();
    }
  }

  void ask_for_load_history(const TargetState& state) {
    if (state.wants_load_history()) {
      report_.wants_load_history.assign(1, active_.rule.id);
    }
  }

  Engine& engine_;
  TargetTable& targets_;
  ActiveRule& active_;
  ObservationSource& source_;
  Answers answers_;
  Moment now_;
  Report& report_;
  std::vector<Snapshot::Entry> decided_;
};

Report Engine::decide(const RuleId& id, ObservationSource& source, Moment now) {
  Report report;
  ActiveRule& active = rules_.at(id);
  active.edited = active.misses_past = false;
  active.needs_warm_start =
      active.needs_warm_start && active.rule.as<Pool>() == nullptr && active.watch_is_lost();
  std::visit(RuleCycle(*this, active, source, now, report), *active.rule.kind);
  return report;
}

Report Engine::end_cycle(Moment now) {
  Report report;
  std::optional<Fault> doubt;
  for (ActiveRule* active : rules_.ordered()) {
    if (const auto* fleet = std::get_if<FleetState>(&active->state)) {
      report_clashes(targets_, *active, report);
      if (const auto& error = fleet->discovery_error; error && !doubt && ownership_.has_unclaimed()) {
        doubt = {
            error->kind,
            fmt::format("its rule was removed, and it is not known whether the fleet at {} includes it: {}",
                        active->rule.origin, error->detail)};
      }
    }
  }
  ownership_.retire_unclaimed(doubt, now, report);
  for (auto entry = ledgers_.begin(); entry != ledgers_.end();) {
    const auto is_member = [&](const TargetId& target) {
      const auto handle = targets_.find(target);
      const Decision* decision = handle ? targets_[*handle].published.get() : nullptr;
      return decision != nullptr && (targets_[*handle].owner == nullptr ||
                                     (decision->budget && decision->budget->budget == entry->first));
    };
    entry = entry->second.end_cycle(is_member) ? std::next(entry) : ledgers_.erase(entry);
  }
  return report;
}

std::vector<TargetId> Engine::newcomers(const ActiveRule& rule, const Answers& answers, Moment now,
                                        CountSource source) const {
  std::vector<TargetId> targets;
  if (const auto* fleet = rule.rule.as<Fleet>()) {
    targets = TargetObserver(fleet->policy, answers, rule.workloads.front(), now, source)
                  .members(fleet->name_space);
    std::erase_if(targets, [&](const TargetId& target) { return targets_.find(target).has_value(); });
    targets.resize(std::min(targets.size(), targets_.room()));
  } else if (const auto* pool = rule.rule.as<Pool>(); pool != nullptr && !rule.pool().state.demand.readings) {
    std::ranges::transform(pool->variants, std::back_inserter(targets), &Variant::target);
  } else if (const auto* named = rule.rule.as<NamedTarget>();
             named != nullptr && !targets_[rule.members.front()].state.readings) {
    targets.push_back(named->id);
  }
  return targets;
}

bool Engine::needs_fallback(const RuleId& id, ObservationSource& source, Moment now) const {
  const ActiveRule& active = rules_.at(id);
  const Answers answers = source.answers(active.rule);
  const Observer observer(*active.rule.policy(), answers, now, source.count_source(),
                          active.workloads.front().pods.get());
  const auto needs_it = [&](const TargetId& target) {
    const auto workload = active.rule.as<Pool>() == nullptr ? active.workloads.front().find(target) : nullptr;
    return std::ranges::any_of(observer.observe_load(target, workload.get()).signals,
                               [](const SignalObservation& signal) { return signal.fallback.has_value(); });
  };
  if (const TargetId* name = active.rule.name()) {
    return needs_it(*name);
  }
  return std::ranges::any_of(active.members,
                             [&](TargetHandle member) {
                               return targets_.exists(member) && targets_[member].owner == &active &&
                                      needs_it(targets_.id(member));
                             }) ||
         std::ranges::any_of(newcomers(active, answers, now, source.count_source()), needs_it);
}

// A target that joins a running fleet does not hold up the others. It gets a late one.
std::optional<WarmStart> Engine::begin_warm_start(const RuleId& id, ObservationSource& source,
                                                  Moment now) const {
  const ActiveRule& active = rules_.at(id);
  if (!active.needs_warm_start || active.watch_is_lost()) {
    return std::nullopt;
  }
  const std::vector<TargetId> targets =
      newcomers(active, source.answers(active.rule), now, source.count_source());
  return targets.empty() ? std::nullopt
                         : std::optional(WarmStart(active.rule, active.workloads, targets, now));
}

std::optional<WarmStart> Engine::begin_late_warm_start(const RuleId& id, Moment now) const {
  const ActiveRule& active = rules_.at(id);
  if (!active.misses_past || active.watch_is_lost()) {
    return std::nullopt;
  }
  std::vector<TargetHandle> members = active.members;
  std::erase_if(members, [&](TargetHandle member) {
    return !targets_.exists(member) || targets_[member].owner != &active ||
           (active.rule.as<Fleet>() != nullptr && targets_[member].state.knows_past);
  });
  if (members.size() > most_targets_of_a_late_warm_start) {
    std::erase_if(members, [&](TargetHandle member) { return !waits_for_past(targets_[member]); });
    members.resize(std::min(members.size(), most_targets_of_a_late_warm_start));
  }
  std::vector<TargetId> targets;
  std::ranges::transform(members, std::back_inserter(targets),
                         [&](TargetHandle member) { return targets_.id(member); });
  return WarmStart(active.rule, active.workloads, targets, now);
}

void Engine::finish_late_warm_start(WarmStart warm_start) {
  warm_start.conclude();
  const ActiveRule& active = rules_.at(warm_start.rule().id);
  if (active.rule.as<Pool>() != nullptr) {
    warm_start.add_past_to(active.pool().state);
  }
  for (const TargetId& id : std::views::keys(warm_start.targets())) {
    if (const auto handle = targets_.find(id); handle && targets_[*handle].owner == &active) {
      warm_start.add_past_to(targets_[*handle].state, id);
    }
  }
}

void Engine::finish_warm_start(WarmStart warm_start) {
  warm_start.conclude();
  ActiveRule& active = rules_.at(warm_start.rule().id);
  if (active.rule.as<Fleet>() != nullptr) {
    active.fleet().warmed = std::move(warm_start.targets());
    return;
  }
  if (active.rule.as<Pool>() != nullptr) {
    active.pool().state = std::move(warm_start.pool());
  }
  for (const TargetHandle member : active.members) {
    if (TargetState& state = targets_[member].state; !state.readings) {
      state = std::move(warm_start.targets().at(targets_.id(member)));
    }
  }
}

}  // namespace trimtab::rules
