#include "exporter/metrics/gauges.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/memory/prefetch.h"
#include "core/names.h"
#include "core/text.h"
#include "exporter/metrics/compat.h"
#include "exporter/metrics/record_gauges.h"

namespace trimtab::exporter {
namespace {

using rules::Decision;
using rules::ForecastFigures;
using rules::ShadowTally;
using rules::WriteStatus;

struct TargetFamily {
  Family family;
  void (*write)(const Decision&, const FamilySamples&);
};

template <auto Member>
void write_count(const Decision& decision, const FamilySamples& series) {
  if (decision.counts) {
    series.add(std::invoke(Member, *decision.counts));
  }
}

void write_ready(const Decision& decision, const FamilySamples& series) {
  if (const rules::Reading* ready = decision.find_check(rules::fact::ready);
      ready != nullptr && ready->verdict) {
    series.add(*ready->verdict);
  }
}

void write_min(const Decision& decision, const FamilySamples& series) {
  series.add(decision.bounds.min);
}

void write_max(const Decision& decision, const FamilySamples& series) {
  series.add(decision.bounds.max);
}

void write_breaker(const Decision& decision, const FamilySamples& series) {
  series.add(static_cast<int>(decision.breaker));
}

void write_info(const Decision& decision, const FamilySamples& series) {
  series.add(1, {{"action", name(decision.action())}, {"reason", name(decision.reason())}});
}

void write_values(const Decision& decision, const FamilySamples& series) {
  for (const rules::SignalReading& reading : decision.signals) {
    if (reading.last_accepted) {
      series.add(*reading.last_accepted, {{"signal", reading.name}});
    }
  }
}

void write_degraded(const Decision& decision, const FamilySamples& series) {
  for (std::size_t index = 0; index < decision.signals.size(); ++index) {
    if (const rules::SignalReading& reading = decision.signals[index];
        decision.policy->signals[index].has_fallback()) {
      series.add(reading.degraded() ? 1 : 0, {{"signal", reading.name}});
    }
  }
}

void write_deferred(const Decision& decision, const FamilySamples& series) {
  if (decision.has_rollout || decision.watched) {
    series.add(decision.deferred() ? 1 : 0);
  }
}

void write_faults(const Decision& decision, const FamilySamples& series) {
  decision.for_each_reading([&](const rules::Reading& reading) {
    for (std::size_t kind = 0; reading.faults_seen && kind < enum_count<FaultKind>; ++kind) {
      if (const auto count = reading.faults_seen->at(kind); count > 0) {
        series.add(count, {{"signal", reading.name}, {"fault", enum_names<FaultKind>.at(kind)}});
      }
    }
  });
}

void write_changes(const Decision& decision, const FamilySamples& series) {
  decision.changes_seen.for_each([&](rules::CountChange change, std::uint32_t count) {
    series.add(count, {{"direction", name(change.direction)}, {"cause", name(change.cause)}});
  });
}

void write_annotation_errors(const Decision& decision, const FamilySamples& series) {
  if (decision.watched) {
    series.add(static_cast<double>(decision.annotation_problems().size()));
  }
}

void write_unobtainable(const Decision& decision, const FamilySamples& series) {
  if (decision.pool() != nullptr) {
    series.add(decision.unobtainable());
  }
}

void write_capacity(const Decision& decision, const FamilySamples& series) {
  if (const rules::LearnedVariant* learned = decision.learned(); learned != nullptr && learned->capacity) {
    series.add(learned->capacity->tokens);
  }
}

void write_confidence(const Decision& decision, const FamilySamples& series) {
  if (const rules::LearnedVariant* learned = decision.learned()) {
    series.add(learned->capacity ? learned->capacity->confidence : 0);
  }
}

void write_cut(const Decision& decision, const FamilySamples& series) {
  if (decision.budget) {
    series.add(decision.cut(), {{"budget", decision.budget->budget}});
  }
}

void write_budget_use(const Decision& decision, const FamilySamples& series) {
  if (decision.budget && decision.counts) {
    series.add(rules::in_accelerators(decision.counts->current * decision.budget->each),
               {{"budget", decision.budget->budget}});
  }
}

void write_budget_limit(const Decision& decision, const FamilySamples& series) {
  if (decision.budget) {
    series.add(rules::in_accelerators(decision.budget->limit), {{"budget", decision.budget->budget}});
  }
}

void write_pin(const Decision& decision, const FamilySamples& series) {
  if (decision.pin) {
    series.add(*decision.pin);
  }
}

void write_freeze(const Decision& decision, const FamilySamples& series) {
  if (decision.frozen_until) {
    series.add(to_seconds(decision.frozen_until->time_since_epoch()));
  }
}

void write_shadow(const Decision& decision, const FamilySamples& series) {
  if (decision.policy->shadow) {
    series.add(1);
  }
}

template <auto Side, auto Member>
void write_shadow_side(const Decision& decision, const FamilySamples& series) {
  if (decision.shadow) {
    series.add((*decision.shadow).*Side.*Member);
  }
}

void write_shadow_difference(const Decision& decision, const FamilySamples& series) {
  if (const auto& tally = decision.shadow) {
    series.add(to_seconds(tally->own.higher_for), {{"direction", "up"}});
    series.add(to_seconds(tally->real.higher_for), {{"direction", "down"}});
    series.add(to_seconds(tally->length - tally->own.higher_for - tally->real.higher_for),
               {{"direction", "none"}});
  }
}

template <auto Member>
void write_forecast(const Decision& decision, const FamilySamples& series) {
  if (decision.forecast && decision.forecast->figures) {
    series.add(*decision.forecast->figures.*Member);
  }
}

void write_startup(const Decision& decision, const FamilySamples& series) {
  if (decision.forecast && decision.forecast->startup.origin != rules::StartupOrigin::assumed) {
    series.add(to_seconds(decision.forecast->startup.length));
  }
}

void write_history(const Decision& decision, const FamilySamples& series) {
  if (decision.forecast) {
    series.add(to_seconds(decision.forecast->known));
  }
}

void write_state(const Decision& decision, const FamilySamples& series) {
  if (decision.write) {
    series.add(1, {{"reason", name(decision.write->state)}});
  }
}

template <auto Member>
void write_tally(const Decision& decision, const FamilySamples& series) {
  if (decision.write) {
    series.add(std::invoke(Member, *decision.write));
  }
}

template <auto Member, const auto& Names>
void write_tallies(const Decision& decision, const FamilySamples& series) {
  for (std::size_t index = 0; decision.write && index < Names.size(); ++index) {
    if (const auto count = std::invoke(Member, *decision.write).at(index); count > 0) {
      series.add(count, {{"reason", Names.at(index)}});
    }
  }
}

constexpr auto catalogue = std::to_array<TargetFamily>({
    {{desired_metric, "gauge", "Replicas that the target should have."},
     write_count<&rules::Counts::desired>},
    {{current_metric, "gauge", "Replicas that the target had when last read."},
     write_count<&rules::Counts::current>},
    {{ready_metric, "gauge", "Replicas of the target that are ready."}, write_ready},
    {{"trimtab_desired_ratio", "gauge", "Desired over current replicas; desired when current is 0."},
     write_count<&rules::Counts::ratio>},
    {{"trimtab_recommended_replicas", "gauge", "Replicas that the signals last asked for."},
     write_count<&rules::Counts::recommended>},
    {{"trimtab_min_replicas", "gauge", "The minimum replica count that applies now."}, write_min},
    {{"trimtab_max_replicas", "gauge", "The maximum replica count that applies now."}, write_max},
    {{breaker_state_metric, "gauge", "The breaker's state: 0 closed, 1 suspect, 2 open, 3 recovering."},
     write_breaker},
    {{decision_metric, "gauge", "The direction of the last decision, and its reason."}, write_info},
    {{"trimtab_scale_down_deferred", "gauge", "1 while a rollout defers a scale-down."}, write_deferred},
    {{signal_value_metric, "gauge", "The last value of a signal that was accepted."}, write_values},
    {{"trimtab_signal_degraded", "gauge", "1 while a signal's fallback is used in its place."},
     write_degraded},
    {{"trimtab_signal_faults_total", "counter", "Readings that were judged faulty."}, write_faults},
    {{"trimtab_replica_changes_total", "counter", "Changes seen in the current replicas."}, write_changes},
    {{"trimtab_unobtainable_replicas", "gauge",
      "Replicas that a variant cannot get, and that other variants make up for."},
     write_unobtainable},
    {{replica_capacity_metric, "gauge",
      "The estimated tokens per second that one replica of a variant can serve."},
     write_capacity},
    {{"trimtab_replica_capacity_confidence", "gauge",
      "The fraction of its estimated capacity that a replica has been seen to serve."},
     write_confidence},
    {{"trimtab_budget_cut_replicas", "gauge", "Replicas that its budget withholds from the target."},
     write_cut},
    {{"trimtab_budget_used_accelerators", "gauge",
      "Accelerators of its budget that the target's replicas use."},
     write_budget_use},
    {{"trimtab_budget_max_accelerators", "gauge",
      "The current limit of the target's budget, in accelerators."},
     write_budget_limit},
    {{pinned_metric, "gauge", "The count that a pin holds the target at."}, write_pin},
    {{frozen_metric, "gauge", "When the current freeze ends."}, write_freeze},
    {{"trimtab_shadow", "gauge", "1 for a target whose decisions are never applied."}, write_shadow},
    {{"trimtab_shadow_seconds_total", "counter",
      "Time in which a shadow wanted more, fewer or as many replicas as ran."},
     write_shadow_difference},
    {{"trimtab_shadow_replica_seconds_total", "counter",
      "Replica-seconds that a shadow target's decisions would have used."},
     write_shadow_side<&ShadowTally::own, &ShadowTally::Side::replica_seconds>},
    {{"trimtab_shadow_real_replica_seconds_total", "counter",
      "Replica-seconds that a shadow target's workload really used."},
     write_shadow_side<&ShadowTally::real, &ShadowTally::Side::replica_seconds>},
    {{forecast_load_metric, "gauge", "The last load that the forecast has learned."},
     write_forecast<&ForecastFigures::load>},
    {{forecast_peak_metric, "gauge", "The peak load that is expected within one start-up time."},
     write_forecast<&ForecastFigures::expected>},
    {{forecast_margin_metric, "gauge", "The safety margin that the forecast adds to the expected peak."},
     write_forecast<&ForecastFigures::margin>},
    {{"trimtab_forecast_error_replicas", "gauge", "The forecast's mean error in the last hour."},
     write_forecast<&ForecastFigures::error>},
    {{forecast_startup_metric, "gauge", "A replica's start-up time, once it is configured or measured."},
     write_startup},
    {{"trimtab_forecast_history_seconds", "gauge", "How much of the last week's load is known."},
     write_history},
    {{"trimtab_annotation_errors", "gauge", "Trimtab annotations on the workload that are invalid."},
     write_annotation_errors},
    {{"trimtab_write_info", "gauge", "Whether the desired count is being written, or why not."}, write_state},
    {{"trimtab_writes_total", "counter", "Counts that were written."}, write_tally<&WriteStatus::written>},
    {{"trimtab_write_conflicts_total", "counter",
      "Writes that conflicted with a newer version of the workload."},
     write_tally<&WriteStatus::conflicts>},
    {{"trimtab_write_errors_total", "counter", "Writes that failed."},
     write_tallies<&WriteStatus::errors, enum_names<rules::WriteError>>},
    {{"trimtab_writes_overwritten_total", "counter", "Writes that something else undid."},
     write_tally<&WriteStatus::overwritten>},
    {{"trimtab_writes_withheld_total", "counter", "Cycles in which the count differed and was not written."},
     write_tallies<&WriteStatus::withheld, enum_names<rules::WriteState>>},
});

void write_demand(const Decision& pool, const FamilySamples& series) {
  if (pool.counts) {
    series.add(pool.policy->in_units(pool.counts->desired));
  }
}

double capacity_of(const Decision& pool, std::size_t variant) {
  return pool.policy->in_units(pool.as_pool()->shares[variant].size);
}

double cost_of(const Decision& pool, std::size_t variant) {
  return pool.as_pool()->pool->variants[variant].cost;
}

template <auto Count, auto Weigh>
void write_total(const Decision& pool, const FamilySamples& series) {
  double total = 0;
  for (std::size_t index = 0; index < pool.as_pool()->shares.size(); ++index) {
    total += std::invoke(Count, pool.as_pool()->shares[index]) * Weigh(pool, index);
  }
  if (pool.counts) {
    series.add(total);
  }
}

constexpr auto pool_catalogue = std::to_array<TargetFamily>({
    {{pool_desired_metric, "gauge", "Units of capacity that the pool should have."}, write_demand},
    {{pool_current_metric, "gauge", "Units that its variants' replicas add up to."},
     write_total<&rules::Share::current, capacity_of>},
    {{pool_ready_metric, "gauge", "Units that its ready replicas add up to."},
     write_total<&rules::Share::ready, capacity_of>},
    {{"trimtab_pool_cost", "gauge", "What its variants' replicas cost."},
     write_total<&rules::Share::current, cost_of>},
    {{pool_decision_metric, "gauge", "The direction of the last decision, and its reason."}, write_info},
    {{pool_signal_value_metric, "gauge", "The last value of a signal that was accepted."}, write_values},
    {{pool_forecast_load_metric, "gauge", "The last load that the forecast has learned."},
     write_forecast<&ForecastFigures::load>},
    {{pool_forecast_peak_metric, "gauge", "The peak load that is expected within one start-up time."},
     write_forecast<&ForecastFigures::expected>},
    {{pool_forecast_margin_metric, "gauge", "The safety margin that the forecast adds to the expected peak."},
     write_forecast<&ForecastFigures::margin>},
    {{"trimtab_pool_forecast_error_capacity", "gauge", "The forecast's mean error in the last hour."},
     write_forecast<&ForecastFigures::error>},
    {{pool_forecast_startup_metric, "gauge", "A replica's start-up time, once it is configured or measured."},
     write_startup},
    {{"trimtab_pool_forecast_history_seconds", "gauge", "How much of the last week's load is known."},
     write_history},
    {{"trimtab_pool_signal_degraded", "gauge", "1 while a signal's fallback is used in its place."},
     write_degraded},
    {{"trimtab_pool_signal_faults_total", "counter", "Readings that were judged faulty."}, write_faults},
});

/// A call for each family, spelled out by the compiler, since most have nothing to write for most targets.
template <const auto& Families, std::size_t... Index>
void write_families(const Decision& decision, const std::vector<FamilySamples>& columns,
                    std::index_sequence<Index...> /*all*/) {
  (std::get<Index>(Families).write(decision, columns[Index]), ...);
}

template <const auto& Families>
void fill(SampleSink& sink, const std::vector<rules::Snapshot::Entry>& decisions) {
  std::vector<FamilySamples> columns;
  columns.reserve(Families.size());
  for (const TargetFamily& entry : Families) {
    columns.emplace_back(sink, entry.family, decisions.size());
  }
  for (std::size_t row = 0; row < decisions.size(); ++row) {
    prefetch(decisions[std::min(row + 2, decisions.size() - 1)].get());
    const Decision& decision = *decisions[row];
    sink.begin_subject({{target_label, decision.target.name}, {namespace_label, decision.target.name_space}},
                       decision.policy->labels);
    write_families<Families>(decision, columns, std::make_index_sequence<Families.size()>());
  }
}

void write_unknown_fleets(const rules::Snapshot& snapshot, SampleSink& sink) {
  const FamilySamples unknown(
      sink, {"trimtab_fleet_unknown", "gauge", "1 for a fleet that has never been able to list its targets."},
      0);
  for (const rules::UnknownFleet& fleet : snapshot.unknown_fleets) {
    sink.begin_subject({{"fleet", printable(fleet.origin, 1000)}}, {});
    unknown.add(1);
  }
}

}  // namespace

void write_samples(const rules::Snapshot& snapshot, SampleSink& sink) {
  fill<catalogue>(sink, snapshot.decisions);
  fill<pool_catalogue>(sink, snapshot.pools);
  write_compat(snapshot, sink);
  write_records(snapshot, sink);
  write_unknown_fleets(snapshot, sink);
}

GaugeTable gauges_of(const rules::Snapshot& snapshot) {
  GaugeTable table;
  write_samples(snapshot, table);
  return table;
}

}  // namespace trimtab::exporter
