#include "config/schema/pool.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "config/schema/bounds.h"
#include "config/schema/saturation.h"
#include "config/schema/shaping.h"
#include "config/schema/signal.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

using rules::Rule;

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

Rule read_variant(Section& section, Context context, Rule& pool) {
  Rule rule = begin_rule(section, context, pool.name_space);
  rule.labels.insert(pool.labels.begin(), pool.labels.end());
  read_workload(section, context, rule);
  if (section.has("workloads")) {
    section.report("workloads", "a variant is one workload: give `workload`");
  } else if (!rule.name && !section.has("name")) {
    section.report_missing("a variant needs a `name`, or a `workload` that is watched");
  }
  rule.member_of = {pool.id(), section.text("accelerator").value_or("")};
  const double cost = section.number("cost").value_or(1);
  if (cost < 0 || cost > highest_cost) {
    section.report("cost", "`cost` must be from 0 to 1e12");
  }
  pool.pool->variants.push_back(
      {rule.id(), rule.workload ? rule.workload->name : rule.id().name, cost, read_capacity(section)});
  refuse(section,
         {"signal", "guard", "breaker", "scale_up", "scale_down", "at_least", "activity", "idle_after",
          "settle"},
         "the [[pool]]");
  section.finish();
  return rule;
}

/// Takes the variants' sizes from thousandths to the largest parts that make them all whole, and the pool's
/// counts from units to those.
void count_in_parts(Section& section, Rule& pool, std::span<const Rule> variants) {
  rules::PoolSettings& settings = *pool.pool;
  Replicas part = thousand;
  for (const rules::Variant& variant : settings.variants) {
    part = std::gcd(part, variant.size);
  }
  settings.parts_in_a_unit = thousand / part;
  std::int64_t most = 0;
  for (std::size_t index = 0; index < variants.size(); ++index) {
    settings.variants[index].size /= part;
    most += std::int64_t{settings.variants[index].size} * variants[index].limits.widest().max;
  }
  if (most > most_parts) {
    section.report_missing(fmt::format("the variants can add up to more than {} units of capacity",
                                       most_parts / settings.parts_in_a_unit));
  }
  const auto convert = [&](std::optional<Replicas>& count) {
    count = count ? std::optional(*count * settings.parts_in_a_unit) : std::nullopt;
  };
  convert(pool.scale_up.limit.replicas);
  convert(pool.scale_down.limit.replicas);
  for (rules::Schedule& schedule : pool.limits.schedules) {
    convert(schedule.bounds.min);
    convert(schedule.bounds.max);
  }
  pool.breaker.replicas *= settings.parts_in_a_unit;
  pool.limits.base = {section.has("min") ? pool.limits.base.min * settings.parts_in_a_unit : 0,
                      section.has("max") ? pool.limits.base.max * settings.parts_in_a_unit : most_parts};
}

void check_variants(Section& section, const Rule& pool, std::span<const Rule> variants) {
  if (std::ranges::none_of(variants, [](const Rule& variant) { return variant.ready.has_value(); })) {
    section.report_unused("pending_timeout", "a variant that is watched, or that has `ready`");
  }
  const bool goes_by_names = !pool.signals.empty() && pool.signals.front().saturation &&
                             !pool.signals.front().saturation->variant_label;
  std::set<std::string> workloads;
  for (const rules::Variant& variant : pool.pool->variants) {
    if (!workloads.insert(variant.workload_name).second && goes_by_names) {
      section.report(
          "saturation",
          fmt::format("the pods of two workloads named {} cannot be told apart without `variant_label`",
                      quote(variant.workload_name)));
    }
  }
}

void read_demand(Section& section, Context context, Rule& pool, std::span<Rule> variants) {
  context.each = read_join(section, context);
  if (section.has("saturation")) {
    pool.signals.push_back(read_saturation(section.table("saturation"), context));
  }
  read_signals_and_guards(section, context, pool);
  pool.limits = read_limits(section, false);
  read_shaping(section, pool, variants);
  pool.at_least = read_at_least(section);
  pool.breaker = read_breaker(section.table("breaker"));
  pool.settle = section.duration("settle").value_or(pool.settle);
  pool.pool->pending_timeout =
      section.duration("pending_timeout", Duration(1)).value_or(pool.pool->pending_timeout);
  count_in_parts(section, pool, variants);
  const bool may_reach_zero = pool.allows_zero() && std::ranges::all_of(variants, [](const Rule& variant) {
                                return variant.allows_zero() || variant.watch;
                              });
  read_idling(section, context, may_reach_zero, pool);
  // At zero there would be no series left to wake it.
  const auto comes_from_pods = [](const rules::Signal& signal) {
    return signal.saturation || signal.pods_per_replica;
  };
  if (!pool.activity && !section.has("min") && std::ranges::all_of(pool.signals, comes_from_pods)) {
    section.report_unused("idle_after", "`activity`, since the signals go with the pods");
    pool.limits.base.min = 1;
  }
  check_variants(section, pool, variants);
  refuse(section, {"write", "workload", "current", "ready", "rollout", "state", "when", "cost", "capacity"},
         "each [[pool.variant]]");
  section.finish();
}

void read_pool(const Section& own, const Section& defaults, const Context& context,
               std::vector<Entry>& entries) {
  // A default in replicas is for the variants.
  Section section = own.over(defaults).without_defaults({"min", "max", "schedule", "at_least"});
  section.require({"name"});
  Rule pool = begin_rule(section, context);
  pool.pool.emplace();
  pool.current = {.kubernetes_field = rules::Fact::current};
  pool.ready = {.kubernetes_field = rules::Fact::ready};
  std::vector<Section> sections = section.tables("variant");
  if (sections.empty() || sections.size() > most_variants) {
    section.report_missing(fmt::format("a pool needs from 1 to {} [[pool.variant]]", most_variants));
  }
  std::vector<Rule> variants;
  for (Section& variant : sections) {
    variant = variant.over(defaults).without_defaults({"namespace", "workloads", "labels"});
    variants.push_back(read_variant(variant, context, pool));
  }
  read_demand(section, context, pool, variants);
  entries.push_back({pool, section});
  for (std::size_t index = 0; index < variants.size(); ++index) {
    variants[index].scale_down.window = pool.scale_down.window;
    variants[index].settle = pool.settle;
    entries.push_back({std::move(variants[index]), sections[index]});
  }
}

}  // namespace

std::vector<Entry> read_pools(Section& root, const Context& context) {
  std::vector<Entry> entries;
  for (const Section& own : root.tables("pool")) {
    read_pool(own, root.table("defaults"), context, entries);
  }
  return entries;
}

}  // namespace trimtab::config
