#include "rules/policy/dependencies.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace trimtab::rules {
namespace {

/// Each name is also there under no namespace.
std::map<TargetId, std::vector<std::size_t>> rules_by_name(const Rules& rules) {
  std::map<TargetId, std::vector<std::size_t>> named;
  for (std::size_t index = 0; index < rules.size(); ++index) {
    const auto add = [&](const TargetId& id) {
      named[id].push_back(index);
      named[{"", id.name}].push_back(index);
    };
    if (const TargetId* id = rules[index].name()) {
      add(*id);
    }
    if (const auto* pool = rules[index].as<Pool>()) {
      std::ranges::for_each(pool->variants, add, &Variant::target);
    }
  }
  return named;
}

bool has_at_least(const Rule& rule) {
  return rule.policy() != nullptr && rule.policy()->at_least;
}

}  // namespace

Dependencies::Dependencies(const Rules& rules)
    : prerequisites_(rules.size() + 1), dependants_(rules.size() + 1) {
  if (std::ranges::none_of(rules, has_at_least)) {
    return;
  }
  const auto named = rules_by_name(rules);
  for (std::size_t index = 0; index < rules.size(); ++index) {
    const Rule& rule = rules[index];
    if (has_at_least(rule)) {
      const AtLeast& at_least = *rule.policy()->at_least;
      const auto found = named.find(rule.name() != nullptr ? at_least.source_for(*rule.name()) : at_least.of);
      for (const std::size_t source : found != named.end() ? found->second : std::vector{all_fleets()}) {
        add(source, index);
      }
    } else if (rule.as<Fleet>() != nullptr) {
      add(index, all_fleets());
    }
  }
}

void Dependencies::add(std::size_t prerequisite, std::size_t dependant) {
  prerequisites_[dependant].push_back(prerequisite);
  dependants_[prerequisite].push_back(dependant);
}

std::vector<bool> Dependencies::decidable() const {
  std::vector<std::size_t> waits_for;
  std::vector<std::size_t> free;
  for (std::size_t node = 0; node < nodes(); ++node) {
    if (waits_for.emplace_back(prerequisites_[node].size()) == 0) {
      free.push_back(node);
    }
  }
  std::vector<bool> reached(nodes());
  while (!free.empty()) {
    const std::size_t node = free.back();
    free.pop_back();
    reached[node] = true;
    std::ranges::copy_if(dependants_[node], std::back_inserter(free),
                         [&](std::size_t dependant) { return --waits_for[dependant] == 0; });
  }
  return reached;
}

}  // namespace trimtab::rules
