#include "config/schema/policy.h"

#include <algorithm>
#include <map>
#include <set>

#include "config/schema/pool.h"
#include "config/schema/record.h"
#include "config/schema/target.h"

namespace trimtab::config {
namespace {

void check_names(std::vector<Entry>& entries) {
  std::map<std::pair<TargetId, bool>, std::string> origins;
  std::map<std::tuple<std::string, rules::Kind, std::string>, std::string> writers;
  for (auto& [rule, section] : entries) {
    if (const auto [first, is_new] = origins.try_emplace({rule.id(), rule.pool.has_value()}, rule.origin);
        rule.name && !is_new) {
      section.report("name", fmt::format("the {} {} is already defined at {}", rule.pool ? "pool" : "target",
                                         rule.id().path(), first->second));
    }
    if (rule.write && rule.workload) {
      const auto [first, is_new] =
          writers.try_emplace({rule.name_space, rule.workload->kind, rule.workload->name}, rule.origin);
      if (!is_new) {
        section.report("workload", fmt::format("the target at {} writes this workload too", first->second));
      }
    }
  }
}

void check_floors(const rules::Policy& policy, std::vector<Entry>& entries) {
  const std::vector<std::size_t> order = policy.order();
  const std::set<std::size_t> decidable(order.begin(), order.end());
  const auto all_sources = policy.sources();
  for (std::size_t job = 0; job < entries.size(); ++job) {
    auto& [rule, section] = entries[job];
    if (!rule.at_least) {
      continue;
    }
    const std::vector<std::size_t>& sources = all_sources[job];
    const std::string source = rule.at_least->source_for(rule.id()).path();
    if (sources.empty()) {
      section.report(
          "at_least",
          fmt::format("`at_least`: there is no target or pool {}, and no other fleet that could have it",
                      source));
    } else if (!rule.is_fleet() && sources.size() > 1 && entries[sources.front()].rule.name) {
      section.report("at_least",
                     fmt::format("`at_least`: {} is the name of both a pool and a target", source));
    } else if (!decidable.contains(job)) {
      section.report("at_least", "`at_least` leads round in a circle, in which no count could ever fall");
    }
  }
}

}  // namespace

rules::Policy read_policy(Section& root, const Context& context) {
  std::vector<Entry> entries = read_targets(root, context);
  std::ranges::move(read_pools(root, context), std::back_inserter(entries));
  rules::Policy policy{.records = read_records(root, context)};
  for (const Entry& entry : entries) {
    policy.rules.push_back(std::make_shared<const rules::Rule>(entry.rule));
  }
  check_names(entries);
  check_floors(policy, entries);
  return policy;
}

}  // namespace trimtab::config
