#include "config/schema/pool.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "config/schema/bounds.h"
#include "config/schema/budget.h"
#include "config/schema/forecast.h"
#include "config/schema/shaping.h"
#include "config/schema/signal/pods.h"
#include "config/schema/signal/saturation.h"
#include "config/schema/signal/signal.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

constexpr std::size_t most_variants = 16;
constexpr Replicas thousand = 1000;
constexpr double highest_capacity = 1e6;
constexpr double highest_cost = 1e12;
/// Counts have 32 bits.
constexpr Replicas most_parts = 1'000'000'000;

/// In thousandths.
Replicas read_capacity(Section& section) {
  const double capacity = section.number_above("capacity", 0).value_or(1);
  const double whole = std::round(capacity * thousand);
  if (capacity > highest_capacity || whole < 1 || std::abs((capacity * thousand) - whole) > 1e-6) {
    section.report("capacity", "`capacity` must be at most 1,000,000, with at most three decimals");
    return thousand;
  }
  return static_cast<Replicas>(whole);
}

void refuse(Section& section, std::initializer_list<std::string_view> keys, std::string_view owner) {
  for (const std::string_view key : keys) {
    if (section.has_own(key)) {
      section.report(key, fmt::format("`{}` belongs to {}", key, owner));
    }
  }
}

/// Its size is in thousandths.
rules::Variant read_variant(Section& section, Section& of_pool, Context context, const rules::Pool& pool) {
  Identity identity = read_identity(section, pool.id.name_space);
  rules::TargetPolicy policy{begin_policy(section, context)};
  policy.labels.insert(pool.policy.labels.begin(), pool.policy.labels.end());
  read_workload(section, context, identity, policy);
  if (section.has("workloads")) {
    section.report("workloads", "a variant is one workload: give `workload`");
  } else if (!identity.name && !section.has("name")) {
    section.report_missing("a variant needs a `name`, or a `workload` that is watched");
  }
  policy.accelerator = section.text("accelerator").value_or("");
  const double cost = section.number("cost").value_or(1);
  if (cost < 0 || cost > highest_cost) {
    section.report("cost", "`cost` must be from 0 to 1e12");
  }
  policy.budget = read_budget_use(section, of_pool, context);
  rules::Variant variant{identity.id(),
                         std::move(policy),
                         cost,
                         {read_capacity(section)},
                         section.duration("startup", Duration(1), std::chrono::hours(24))};
  if (!of_pool.has("saturation")) {
    section.report_unused("startup", "a pool with `saturation`");
  }
  watch_pods_if_needed(section, context, variant.policy);
  refuse(section,
         {"signal", "guard", "breaker", "scale_up", "scale_down", "at_least", "activity", "idle_after",
          "settle", "priority", "forecast"},
         "the [[pool]]");
  section.finish();
  return variant;
}

/// Takes the variants' sizes from thousandths to the largest parts that make them all whole.
rules::CountScale size_in_parts(Section& section, std::vector<rules::Variant>& variants) {
  std::int64_t part = thousand;
  for (const rules::Variant& variant : variants) {
    part = std::gcd(part, variant.size.parts);
  }
  rules::Capacity most;
  for (rules::Variant& variant : variants) {
    variant.size.parts /= part;
    most += variant.policy.bounds.widest().max * variant.size;
  }
  const auto parts_in_a_unit = static_cast<Replicas>(thousand / part);
  if (most.parts > most_parts) {
    section.report_missing(fmt::format("the variants can add up to more than {} units of capacity",
                                       most_parts / parts_in_a_unit));
  }
  return {
      parts_in_a_unit,
      variants.empty() ? 1 : std::ranges::min_element(variants, {}, &rules::Variant::size)->size.as_count()};
}

/// Takes the pool's counts from units to parts.
void count_in_parts(Section& section, rules::ScalingPolicy& policy) {
  const Replicas unit = policy.unit();
  const auto convert = [&](std::optional<Replicas>& count) {
    count = count ? std::optional(*count * unit) : std::nullopt;
  };
  for (rules::Shaping* shaping : {&policy.scale_up, &policy.scale_down}) {
    for (rules::RatePolicy& rate : shaping->limit.policies) {
      rate.amount *= rate.unit == rules::RatePolicy::Unit::replicas ? unit : 1;
    }
  }
  for (rules::Schedule& schedule : policy.bounds.schedules) {
    convert(schedule.bounds.min);
    convert(schedule.bounds.max);
  }
  policy.breaker.replicas *= unit;
  policy.bounds.base = {section.has("min") ? policy.bounds.base.min * unit : 0,
                        section.has("max") ? policy.bounds.base.max * unit : most_parts};
}

void check_variants(Section& section, const rules::Pool& pool) {
  if (std::ranges::none_of(pool.variants,
                           [](const rules::Variant& variant) { return variant.policy.ready.has_value(); })) {
    section.report_unused("pending_timeout", "a variant that is watched, or that has `ready`");
  }
  if (std::ranges::none_of(pool.variants,
                           [](const rules::Variant& variant) { return variant.policy.budget.has_value(); })) {
    section.report_unused("priority", "a variant with `budget`");
  }
  const std::vector<rules::Signal>& signals = pool.policy.signals;
  const bool goes_by_names =
      !signals.empty() && signals.front().saturation && !signals.front().saturation->variant_label;
  std::set<std::string> workloads;
  for (const rules::Variant& variant : pool.variants) {
    if (!workloads.insert(variant.workload_name()).second && goes_by_names) {
      section.report(
          "saturation",
          fmt::format("the pods of two workloads named {} cannot be told apart without `variant_label`",
                      quote(variant.workload_name())));
    }
  }
}

void read_pool_idling(Section& section, const Context& context, rules::Pool& pool) {
  rules::ScalingPolicy& policy = pool.policy;
  const bool may_reach_zero =
      policy.allows_zero() && std::ranges::all_of(pool.variants, [](const rules::Variant& variant) {
        return variant.policy.allows_zero() || variant.policy.watch() != nullptr;
      });
  read_idling(section, context,
              may_reach_zero ? std::nullopt : std::optional("a `min` of 0 for each variant"), policy);
  // At zero there would be no series left to wake it.
  const auto comes_from_pods = [](const rules::Signal& signal) {
    return signal.saturation ? !signal.saturation->has_gateway_queue : signal.pods_per_replica.has_value();
  };
  if (!policy.activity && !section.has("min") && std::ranges::all_of(policy.signals, comes_from_pods)) {
    section.report_unused(
        "idle_after", "`activity` or `saturation.gateway_queue`, since the signals disappear with the pods");
    policy.bounds.base.min = 1;
  }
}

void read_demand(Section& section, Context context, rules::Pool& pool) {
  rules::ScalingPolicy& policy = pool.policy;
  context.each = read_join(section, context);
  if (section.has("saturation")) {
    read_saturation(section.table("saturation"), context, policy);
  }
  read_signals_and_guards(section, context, pool);
  policy.bounds = read_bounds_policy(section, false);
  std::vector<rules::TargetPolicy*> workloads;
  std::ranges::transform(pool.variants, std::back_inserter(workloads),
                         [](rules::Variant& variant) { return &variant.policy; });
  read_forecast(section, context, policy);
  read_shaping(section, policy, workloads);
  policy.at_least = read_at_least(section);
  policy.breaker = read_breaker(section.table("breaker"));
  policy.settle = section.duration("settle").value_or(policy.settle);
  pool.pending_timeout = section.duration("pending_timeout", Duration(1)).value_or(pool.pending_timeout);
  policy.scale = size_in_parts(section, pool.variants);
  count_in_parts(section, policy);
  read_pool_idling(section, context, pool);
  check_variants(section, pool);
  if (section.has("shadow")) {
    section.report("shadow", "a pool cannot be a shadow; give it `shadow = false` if that is a default");
  }
  refuse(section,
         {"write", "workload", "current", "ready", "rollout", "state", "when", "cost", "capacity", "min_from",
          "max_from", "budget", "budget_use", "startup"},
         "each [[pool.variant]]");
  section.finish();
}

Entry read_pool(const Section& own, const Section& defaults, const Context& context) {
  // A default in replicas is for the variants.
  Section section = own.over(defaults).without_defaults({"min", "max", "schedule", "at_least"});
  section.require({"name"});
  rules::Pool pool{read_identity(section).id(), begin_policy(section, context)};

  std::vector<Section> sections = section.tables("variant");
  if (sections.empty() || sections.size() > most_variants) {
    section.report_missing(fmt::format("a pool needs from 1 to {} [[pool.variant]]", most_variants));
  }
  for (Section& variant : sections) {
    variant = variant.over(defaults).without_defaults({"namespace", "workloads", "labels"});
    pool.variants.push_back(read_variant(variant, section, context, pool));
  }
  pool.learns_sizes =
      section.has("saturation") && sections.size() > 1 &&
      std::ranges::none_of(sections, [](Section& variant) { return variant.has("capacity"); });
  read_demand(section, context, pool);
  for (rules::Variant& variant : pool.variants) {
    variant.policy.scale_down.window = pool.policy.scale_down.window;
    variant.policy.settle = pool.policy.settle;
  }
  return {rules::make_rule(std::move(pool), origin_of(section)), section, std::move(sections)};
}

}  // namespace

std::vector<Entry> read_pools(Section& root, const Context& context) {
  std::vector<Entry> entries;
  const Section defaults = root.table("defaults");
  for (const Section& own : root.tables("pool")) {
    entries.push_back(read_pool(own, defaults, context));
  }
  return entries;
}

}  // namespace trimtab::config
