#include "rules/pool/pool_step.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "rules/pool/budgeted.h"
#include "rules/target/budget_stage.h"
#include "rules/target/stages.h"
#include "rules/target/step.h"

namespace trimtab::rules {
namespace {

/// One variant in this cycle.
struct Member {
  const Variant& variant;
  TargetState& state;
  const Observation& observation;
  Readings readings;
  Supply supply;
  /// Of one replica, in parts.
  double size;
};

using Members = std::vector<Member>;

Replicas ready_in(const Readings& readings, Replicas current) {
  const Reading* ready = readings.find_check(fact::ready);
  if (ready == nullptr) {
    return current;
  }
  return static_cast<Replicas>(ready->is_fault() ? ready->last_accepted.value_or(0)
                                                 : ready->verdict.value_or(0));
}

Supply supply_of(const Variant& variant, const Readings& readings, const WorkloadState& workload) {
  Supply supply{.offer = {variant.size.parts, variant.cost, 0, 0}};
  if (!workload.history) {
    return supply;
  }
  const History& history = *workload.history;
  supply.current = history.current();
  supply.ready = std::min(ready_in(readings, supply.current), supply.current);
  const bool is_fixed = readings.paused || Stages(readings, workload).is_parked();
  supply.last_desired = is_fixed ? supply.current : history.last_desired();
  supply.running = is_fixed ? supply.current : history.confirmed_replicas();
  supply.offer.min = is_fixed ? supply.current : readings.bounds.min;
  supply.offer.max = is_fixed ? supply.current : readings.bounds.max;
  return supply;
}

/// Nothing is known to run of one that has gone. One that cannot be read may not take more.
void doubt_supply(Supply& supply, const Readings& readings) {
  supply.refused = true;
  if (is_fault(readings.current.verdict, FaultKind::empty)) {
    supply.ready = 0;
    supply.stuck = readings.watched;
  }
}

Members screen_variants(const std::shared_ptr<const Pool>& pool, PoolState& state,
                        std::span<TargetState* const> states, std::span<const Observation> observations) {
  std::erase_if(state.health, [&](const auto& entry) {
    return std::ranges::count(pool->variants, entry.first, &Variant::target) == 0;
  });
  Members members;
  for (std::size_t index = 0; index < states.size(); ++index) {
    const Variant& variant = pool->variants[index];
    TargetState& own = *states[index];
    Readings readings = screen({pool, &variant.policy}, own, observations[index]);
    const Supply supply = supply_of(variant, readings, own.workload);
    // Another rule has decided the count of one that joins.
    if (!state.health.contains(variant.target) && state.demand.readings && supply.current > 0) {
      own.workload.history->add_to_scale_down_window(own.workload.history->last_desired(),
                                                     readings.time.steady);
    }
    members.push_back({variant, own, observations[index], std::move(readings), supply,
                       state.saturation.size_of(*pool, variant)});
  }
  // If none can be read, the fault is the source's.
  const bool some_readable = std::ranges::any_of(
      members, [](const Member& member) { return member.readings.current.verdict.has_value(); });
  for (Member& member : members) {
    if (const Verdict& count = member.readings.current.verdict;
        some_readable && !count && !is_fault(count, FaultKind::skipped)) {
      doubt_supply(member.supply, member.readings);
    }
    state.health[member.variant.target].judge(member.supply, member.state, *pool,
                                              member.readings.time.steady);
  }
  return members;
}

Capacity whole_parts(double parts) {
  return {static_cast<std::int64_t>(parts + (0.5 / size_grain))};
}

Capacity capacity(const Members& members, const auto& count_of) {
  double sum = 0;
  for (const Member& member : members) {
    sum += std::invoke(count_of, member.supply) * member.size;
  }
  return whole_parts(sum);
}

/// The first fault among a variant's facts, or else its count.
Verdict verdict_on(const Readings& readings) {
  std::optional<Verdict> first;
  readings.for_each_reading([&](const Reading& reading) {
    if ((!first || is_fault(*first, FaultKind::skipped)) && reading.status == ReadingStatus::faulty) {
      const Fault& fault = reading.verdict.error();
      first = make_fault(fault.kind, fmt::format("`{}`: {}", reading.name, fault.detail));
    }
  });
  return first.value_or(readings.current.verdict);
}

/// By this instance, or by a leader that has had a whole cycle.
bool is_unwritten(const TargetState& variant) {
  const WriteStatus* write = last_write_status(variant);
  return write != nullptr && (write->in_trouble() || write->state == WriteState::standby);
}

Replicas ready_behind_signals(const Member& member) {
  return std::get<OfVariant>(member.observation.role)
      .recorded_ready.value_or(ready_in(member.readings, member.supply.current));
}

OfPool sum_up(const Members& members) {
  OfPool sum{.least = capacity(members, [](const Supply& supply) { return supply.offer.min; }),
             .most = capacity(members, [](const Supply& supply) { return supply.offer.max; })};
  for (const Member& member : members) {
    const Replicas ready = ready_behind_signals(member);
    sum.variants.emplace_back(member.variant.target.name, verdict_on(member.readings));
    sum.change_failed = sum.change_failed || is_unwritten(member.state);
    sum.replicas += member.supply.current;
    sum.ready_replicas += ready;
    sum.ready_capacity += whole_parts(ready * member.size);
    sum.largest_ready = std::max(sum.largest_ready, ready > 0 ? whole_parts(member.size) : Capacity());
  }
  return sum;
}

// Replicas are whole, so the variants' capacity is mostly above the demand that they were given for. The
// demand has been applied as far as their capacity has gone along with it.
Replicas applied_demand(const PoolState& state, const Members& members, CountSource source) {
  const std::optional<History>& history = state.demand.workload.history;
  if (!history || source == CountSource::warm_start) {
    return capacity(members, &Supply::current).as_count();
  }
  const Replicas before = history->current();
  const Replicas wanted = history->last_desired();
  const bool all_shrank = std::ranges::equal(
      members, state.shares,
      [](const Member& member, const Share& share) { return member.supply.running <= share.count; });
  return wanted < before && all_shrank ? wanted
                                       : std::clamp(capacity(members, &Supply::running).as_count(),
                                                    std::min(before, wanted), std::max(before, wanted));
}

tl::expected<SaturationEstimate, Fault> read_saturation(const Pool& pool, PoolState& state,
                                                        const Members& members, const Answer& pods,
                                                        const Observation& load) {
  std::vector<VariantFacts> facts;
  for (const Member& member : members) {
    facts.push_back({member.supply.current, ready_behind_signals(member), member.size});
  }
  std::optional<double> at_gateway;
  if (pool.policy.signals.front().saturation->has_gateway_queue && load.guards.front().verdict) {
    at_gateway = *load.guards.front().verdict;
  }
  return state.saturation.estimate({pool, pods, facts, at_gateway, load.time.steady});
}

Observation observe_demand(const Pool& pool, PoolState& state, const Members& members, Observation load,
                           const Answer* pods) {
  OfPool sum = sum_up(members);
  const bool any_known = std::ranges::any_of(
      members, [](const Member& member) { return member.state.workload.history.has_value(); });
  load.current =
      any_known ? Verdict(applied_demand(state, members, load.source)) : sum.variants.front().second;
  load.ready = capacity(members, &Supply::ready).as_count();
  if (pods != nullptr) {
    const auto estimate = read_saturation(pool, state, members, *pods, load);
    sum.saturated = estimate && estimate->saturated;
    if (estimate && estimate->arriving) {
      sum.arriving = pool.policy.in_units(*estimate->arriving);
    }
    load.signals.front().measured = {estimate ? Verdict(pool.policy.in_units(estimate->needed))
                                              : forward_error(estimate)};
  }
  load.role = std::move(sum);
  return load;
}

Demand demand_of(const Decision& pool, HighWindow<Replicas>& asked, const Members& members) {
  const Instant now = pool.time.steady;
  const Reason reason = pool.reason();
  const auto [current, desired, recommended] = *pool.counts;
  const bool doubted = pool.breaker != breaker::State::closed || reason == Reason::recovery_hold ||
                       reason == Reason::starting || reason == Reason::no_signal || pool.was_skipped();
  const bool is_order = reason == Reason::breaker_max || reason == Reason::breaker_fallback ||
                        reason == Reason::breaker_webhook || reason == Reason::idle_wait;
  if (!doubted) {
    asked.forget_up_to(now - pool.policy->scale_down.window);
  }
  asked.record(now, std::max({pool.steps.front().reason == Reason::no_signal ? 0 : recommended,
                              pool.bounds.min, is_order ? desired : 0}));
  // Removing other replicas would take away what a manual scale-up has added.
  const bool raised = std::ranges::any_of(members, [](const Member& member) {
    const std::optional<History>& history = member.state.workload.history;
    return history && history->scale_down_window().extreme();
  });
  return {{desired}, {std::min(desired, *asked.extreme())}, (doubted && desired >= current) || raised};
}

std::vector<Share> allocate_demand(const Pool& pool, const Decision& decision, PoolState& state,
                                   const Members& members) {
  const int grain = pool.learns_sizes ? size_grain : 1;
  std::vector<Supply> supplies;
  std::vector<VariantRoom> rooms;
  for (const Member& member : members) {
    Supply& supply = supplies.emplace_back(member.supply);
    supply.offer.size = std::llround(member.size * grain);
    supply.unproven = state.saturation.is_unproven(pool, member.variant);
    const std::optional<History>& history = member.state.workload.history;
    const bool is_budgeted = member.readings.budget && history && !member.readings.paused;
    rooms.push_back(is_budgeted
                        ? VariantRoom{member.readings.budget.get(),
                                      kept_from_budget(member.readings, *history, is_doubted(decision))}
                        : VariantRoom());
  }
  const Demand demand = demand_of(decision, state.asked, members);
  return allocate_within(
      {grain * demand.desired, grain * demand.needed, demand.held, grain * Capacity{decision.bounds.min}},
      std::move(supplies), rooms);
}

std::vector<Share> share_out(const Pool& pool, const Decision& decision, PoolState& state,
                             const Members& members) {
  std::vector<Share> shares =
      decision.counts ? allocate_demand(pool, decision, state, members) : std::vector<Share>(members.size());
  for (std::size_t index = 0; index < shares.size(); ++index) {
    shares[index].size = members[index].size;
    if (pool.policy.signals.front().saturation) {
      shares[index].learned = state.saturation.learned(pool, members[index].variant);
    }
  }
  return shares;
}

}  // namespace

PoolDecisions step_pool(const std::shared_ptr<const Pool>& pool, PoolState& state,
                        std::span<TargetState* const> variants, PoolObservation observation) {
  Members members = screen_variants(pool, state, variants, observation.variants);
  const std::shared_ptr<Decision> demand =
      step({pool, &pool->policy}, state.demand,
           observe_demand(*pool, state, members, std::move(observation.load), observation.pods));
  state.shares = share_out(*pool, *demand, state, members);
  demand->role =
      std::make_shared<const PoolShares>(PoolShares{pool, state.shares, state.saturation.demand()});

  PoolDecisions decisions{demand};
  for (std::size_t index = 0; index < members.size(); ++index) {
    Member& member = members[index];
    decisions.variants.push_back(
        take_share(member.state, std::move(member.readings), member.observation,
                   std::make_shared<const VariantShare>(VariantShare{demand, state.shares[index]})));
  }
  return decisions;
}

}  // namespace trimtab::rules
