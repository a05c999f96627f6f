#include "config/schema/policy.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "config/schema/budget.h"
#include "config/schema/pool.h"
#include "config/schema/record.h"
#include "config/schema/target.h"
#include "rules/policy/dependencies.h"

namespace trimtab::config {
namespace {

/// No two targets and no two pools have the same name, and no two targets write the same workload.
class NameCheck {
 public:
  void add(Entry& entry) {
    if (const auto* named = entry.rule.as<rules::NamedTarget>()) {
      add_target(named->id, named->policy, entry.section);
    } else if (const auto* pool = entry.rule.as<rules::Pool>()) {
      add_name("pool", pool->id, entry.section);
      for (std::size_t index = 0; index < pool->variants.size(); ++index) {
        add_target(pool->variants[index].target, pool->variants[index].policy, entry.variants[index]);
      }
    }
  }

 private:
  void add_name(std::string_view noun, const TargetId& id, Section& section) {
    if (const auto [first, is_new] = origins_.try_emplace({noun, id}, origin_of(section));
        !is_new && !id.name.empty()) {
      section.report("name",
                     fmt::format("the {} {} is already defined at {}", noun, id.path(), first->second));
    }
  }

  void add_target(const TargetId& id, const rules::TargetPolicy& policy, Section& section) {
    add_name("target", id, section);
    if (policy.write && policy.workload) {
      const auto [first, is_new] = writers_.try_emplace(
          {id.name_space, policy.workload->kind, policy.workload->name}, origin_of(section));
      if (!is_new) {
        section.report("workload", fmt::format("the target at {} writes this workload too", first->second));
      }
    }
  }

  std::map<std::pair<std::string_view, TargetId>, std::string> origins_;
  std::map<std::tuple<std::string, rules::Kind, std::string>, std::string> writers_;
};

void check_at_least(const rules::Rules& all, std::vector<Entry>& entries) {
  const rules::Dependencies dependencies(all);
  const std::vector<bool> decidable = dependencies.decidable();
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const rules::Rule& rule = all[index];
    const auto& at_least = rule.policy()->at_least;
    if (!at_least) {
      continue;
    }
    const std::vector<std::size_t>& sources = dependencies.prerequisites(index);
    const auto* fleet = rule.as<rules::Fleet>();
    const std::string source =
        at_least->source_for(fleet != nullptr ? TargetId{fleet->name_space} : *rule.name()).path();
    Section& section = entries[index].section;
    if (sources.front() == dependencies.all_fleets() && dependencies.prerequisites(sources.front()).empty()) {
      section.report(
          "at_least",
          fmt::format("`at_least`: there is no target or pool {}, and no other fleet that could have it",
                      source));
    } else if (fleet == nullptr && sources.size() > 1) {
      section.report("at_least",
                     fmt::format("`at_least`: {} is the name of both a pool and a target", source));
    } else if (!decidable[index]) {
      section.report("at_least", "`at_least` forms a cycle, in which no target could ever scale down");
    }
  }
}

/// Two fleets may find their targets in the same way, though the later then never has any.
void set_positions_and_ids(rules::Rules& all) {
  std::map<std::string, std::size_t> fleets;
  for (std::size_t index = 0; index < all.size(); ++index) {
    rules::Rule& rule = all[index];
    rule.position = index;
    if (const std::size_t twins = rule.as<rules::Fleet>() != nullptr ? fleets[rule.id.key]++ : 0; twins > 0) {
      rule.id.key += fmt::format("#{}", twins);
    }
  }
}

}  // namespace

rules::Rules read_rules(Section& root, const Context& context) {
  std::vector<Entry> entries = read_targets(root, context);
  std::ranges::move(read_pools(root, context), std::back_inserter(entries));
  rules::Rules all;
  NameCheck names;
  for (Entry& entry : entries) {
    names.add(entry);
    all.push_back(entry.rule);
  }
  check_at_least(all, entries);
  check_minimums(root, context.budgets, all);
  std::ranges::move(read_records(root, context), std::back_inserter(all));
  set_positions_and_ids(all);
  return all;
}

}  // namespace trimtab::config
