#include "rules/pool/pool.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "rules/pool/saturation.h"

namespace trimtab::rules {
namespace {

/// A single failure is mended by the next cycle's write, long before another variant could start.
constexpr int refusals_before_standing_in = 2;

bool is_refused(const Decision* last) {
  return last != nullptr && last->write && last->write->in_trouble();
}

/// By this instance, or by a leader that has had a whole cycle.
bool is_unwritten(const Decision* last) {
  return is_refused(last) || (last != nullptr && last->write && last->write->state == WriteState::standby);
}

Replicas ready_in(const Decision& draft, Replicas current) {
  const Reading* ready = draft.find_check(fact::ready);
  if (ready == nullptr) {
    return current;
  }
  const double count = ready->is_fault() ? ready->last_accepted.value_or(0) : ready->verdict.value_or(0);
  return static_cast<Replicas>(count);
}

Supply supply_of(const Variant& variant, const Decision& draft, const History* history, bool at_own_zero) {
  Supply supply{.offer = {variant.size, variant.cost, 0, 0}};
  if (history == nullptr) {
    return supply;
  }
  supply.current = history->current();
  supply.ready = std::min(ready_in(draft, supply.current), supply.current);
  const bool is_fixed = draft.paused || (supply.current == 0 && !draft.allows_zero() && !at_own_zero);
  supply.standing = is_fixed ? supply.current : history->standing();
  supply.running = is_fixed ? supply.current : history->applied();
  supply.offer.min = is_fixed ? supply.current : draft.bounds.min;
  supply.offer.max = is_fixed ? supply.current : draft.bounds.max;
  return supply;
}

Replicas capacity(std::span<const Supply> supplies, const auto& count_of) {
  std::int64_t sum = 0;
  for (const Supply& supply : supplies) {
    sum += std::invoke(count_of, supply) * supply.offer.size;
  }
  return static_cast<Replicas>(std::min<std::int64_t>(sum, std::numeric_limits<Replicas>::max()));
}

/// In a replay, pods' series are of the replicas that really ran, and not of the simulated ones.
Replicas ready_behind_signals(const Pool::Member& member, const Decision& draft, const Supply& supply) {
  const Rule& rule = *draft.rule;
  if (member.inputs.watched().tense == Tense::present) {
    return rule.ready ? ready_in(draft, supply.current) : supply.current;
  }
  return static_cast<Replicas>(
      breaker::judge_count(member.inputs.judge(rule.ready ? *rule.ready : rule.current, draft.target).verdict)
          .value_or(0));
}

/// `name` has to last as long as the pool's decision.
Reading reading_of(std::string_view name, const Decision& draft) {
  std::optional<Reading> first;
  draft.for_each_reading([&](const Reading& reading) {
    if (!first && reading.use == ReadingStatus::faulty) {
      const Fault& fault = reading.verdict.error();
      first = {name, make_fault(fault.kind, fmt::format("`{}`: {}", reading.name, fault.detail)),
               ReadingStatus::faulty};
    }
  });
  return first.value_or(Reading{name, draft.current.verdict});
}

/// Nothing is known to run of one that has gone. One that cannot be read may not take more.
void doubt(Supply& supply, const Decision& draft) {
  if (draft.current.verdict) {
    return;
  }
  supply.refused = true;
  if (draft.current.verdict.error().kind == FaultKind::empty) {
    supply.ready = 0;
    supply.stuck = draft.rule->watch.has_value();
  }
}

}  // namespace

// Replicas have stayed unready if the lowest count of that time is above the highest number that were ready.
void Pool::Record::judge(Supply& supply, const Decision* last, const Rule& pool, Instant now) {
  const Duration timeout = pool.pool->pending_timeout;
  since_ = since_.value_or(now);
  counts_.record(now, supply.current);
  ready_.record(now, supply.ready);
  counts_.forget_up_to(now - timeout - Duration(1));
  ready_.forget_up_to(now - timeout - Duration(1));
  supply.stuck = supply.stuck || (now - *since_ >= timeout && counts_.extreme() > ready_.extreme());
  refusals_ = is_refused(last) ? refusals_ + 1 : 0;
  supply.refused = supply.refused || refusals_ >= refusals_before_standing_in;
  const bool is_above = last != nullptr && last->pool && supply.running > last->share.count;
  above_share_since_ = is_above ? std::optional(above_share_since_.value_or(now)) : std::nullopt;
  supply.lingers = is_above && (supply.refused || now - *above_share_since_ >= pool.settle);
}

Demand Pool::demand_of(const Decision& pool, std::span<const Member> members) {
  const Instant now = pool.time.steady;
  const Reason reason = pool.reason();
  const auto [current, desired, recommended] = *pool.counts;
  const bool doubted = pool.breaker != breaker::State::closed || reason == Reason::recovery_hold ||
                       reason == Reason::starting || reason == Reason::no_signal;
  const bool is_order = reason == Reason::breaker_max || reason == Reason::breaker_fallback ||
                        reason == Reason::breaker_webhook || reason == Reason::idle_wait;
  if (!doubted) {
    asked_.forget_up_to(now - pool.rule->scale_down.window);
  }
  asked_.record(now, std::max({pool.steps.front().reason == Reason::no_signal ? 0 : recommended,
                               pool.bounds.min, is_order ? desired : 0}));
  // Removing other replicas would take away what an operator has added.
  const bool raised = std::ranges::any_of(members, [](const Member& member) {
    const History* history = member.target.history();
    return history != nullptr && history->scale_down_window().extreme();
  });
  return {desired, std::min(desired, *asked_.extreme()), (doubted && desired >= current) || raised};
}

void Pool::run_cycle(const Cycle& cycle, std::span<const Member> members) {
  const PoolSettings& settings = *cycle.rule->pool;
  std::erase_if(records_, [&](const auto& entry) {
    return std::ranges::count(settings.variants, entry.first, &Variant::target) == 0;
  });
  std::vector<Decision> drafts;
  std::vector<Supply> supplies;
  for (std::size_t index = 0; index < members.size(); ++index) {
    const Variant& variant = settings.variants[index];
    Target& target = members[index].target;
    const Decision& draft =
        drafts.emplace_back(target.read(variant.target, members[index].inputs, cycle.mode));
    supplies.push_back(supply_of(variant, draft, target.history(), target.at_own_zero()));
    if (!records_.contains(variant.target) && demand_.decision() && supplies.back().current > 0) {
      target.keep_for_a_window(cycle.now.steady);
    }
  }
  // If none can be read, the fault is the source's.
  const bool some_readable =
      std::ranges::any_of(drafts, [](const Decision& draft) { return draft.current.verdict.has_value(); });
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (some_readable) {
      doubt(supplies[index], drafts[index]);
    }
    records_[drafts[index].target].judge(supplies[index], members[index].target.decision().get(), *cycle.rule,
                                         cycle.now.steady);
  }
  decide_demand(cycle, members, drafts, supplies);
  const Decision& decided = *demand_.decision();
  demand_.allot(decided.counts ? allocate(demand_of(decided, members), supplies)
                               : std::vector<Share>(members.size()));
  for (std::size_t index = 0; index < members.size(); ++index) {
    Decision& draft = drafts[index];
    draft.pool = demand_.decision();
    draft.share = draft.pool->shares[index];
    draft.breaker = draft.pool->breaker;
    members[index].target.settle(std::move(draft));
  }
}

// Replicas are whole, so the variants' capacity is mostly above the demand that they were given for. The
// demand has been applied as far as their capacity has gone along with it.
Replicas Pool::applied(std::span<const Supply> supplies, Target::Mode mode) const {
  const History* history = demand_.history();
  if (history == nullptr || mode == Target::Mode::refill) {
    return capacity(supplies, &Supply::current);
  }
  const Replicas before = history->current();
  const Replicas wanted = history->standing();
  const std::vector<Share>& shares = demand_.decision()->shares;
  bool all_fell = shares.size() == supplies.size();
  for (std::size_t index = 0; all_fell && index < supplies.size(); ++index) {
    all_fell = supplies[index].running <= shares[index].count;
  }
  return wanted < before && all_fell ? wanted
                                     : std::clamp(capacity(supplies, &Supply::running),
                                                  std::min(before, wanted), std::max(before, wanted));
}

void Pool::decide_demand(const Cycle& cycle, std::span<const Member> members,
                         std::span<const Decision> drafts, std::span<const Supply> supplies) {
  const Rule& rule = *cycle.rule;
  FromVariants told{.range = {capacity(supplies, [](const Supply& supply) { return supply.offer.min; }),
                              capacity(supplies, [](const Supply& supply) { return supply.offer.max; })}};
  std::vector<Replicas> ready;
  std::vector<Supply> behind_signals(supplies.begin(), supplies.end());
  for (std::size_t index = 0; index < members.size(); ++index) {
    told.readings.push_back(reading_of(rule.pool->variants[index].target.name, drafts[index]));
    told.move_failed = told.move_failed || is_unwritten(members[index].target.decision().get());
    behind_signals[index].ready =
        ready.emplace_back(ready_behind_signals(members[index], drafts[index], supplies[index]));
    told.ready_replicas += ready.back();
    told.largest_ready = std::max(told.largest_ready, ready.back() > 0 ? rule.pool->variants[index].size : 0);
  }
  told.ready_capacity = capacity(behind_signals, &Supply::ready);
  if (told.ready_capacity >
      std::exchange(ready_capacity_, told.ready_capacity).value_or(told.ready_capacity)) {
    grown_at_ = cycle.now.steady;
  }

  const bool any_known =
      std::ranges::any_of(members, [](const Member& member) { return member.target.history() != nullptr; });
  const Replicas current = applied(supplies, cycle.mode);
  const auto from_variants = [&](const Query& query, const TargetId& /*pool*/,
                                 breaker::Measurement& measured) {
    if (&query == &rule.current) {
      measured.verdict = any_known ? Verdict(current) : told.readings.front().verdict;
    } else if (&query == &*rule.ready) {
      measured.verdict = capacity(supplies, &Supply::ready);
    } else if (const Signal& first = rule.signals.front(); &query == &first.query && first.saturation) {
      measured.verdict = read_saturation(cycle, first, ready, told);
    }
  };
  const WorkloadCache nothing{.tense = members.front().inputs.watched().tense};
  demand_.run_cycle(rule.id(), Inputs(cycle.rule, cycle.answers, cycle.now, nothing, from_variants),
                    cycle.mode, {cycle.source, &told});
}

Verdict Pool::read_saturation(const Cycle& cycle, const Signal& signal, std::span<const Replicas> ready,
                              FromVariants& told) const {
  // The first scrape that shows the load spread can be up to a peak's period late itself.
  const bool just_grown = grown_at_ && cycle.now.steady - *grown_at_ < 2 * pod_reading::peak_period;
  return estimate_saturation(cycle.answers(signal.query), *signal.saturation, cycle.rule->pool->variants,
                             ready, just_grown)
      .map([&](const SaturationEstimate& strain) {
        told.saturated = strain.saturated;
        return cycle.rule->in_units(strain.needed);
      });
}

}  // namespace trimtab::rules
