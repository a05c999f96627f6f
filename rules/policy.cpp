#include "rules/policy.h"

#include <algorithm>

namespace trimtab::rules {

bool Policy::watches() const {
  return std::ranges::any_of(rules, [](const auto& rule) { return rule->watch.has_value(); });
}

bool Policy::writes() const {
  return std::ranges::any_of(rules, &Rule::write);
}

std::vector<Needs> Policy::needs(Tense tense) const {
  std::vector<Needs> jobs;
  jobs.reserve(rules.size() + records.size());
  for (const auto& rule : rules) {
    jobs.push_back(rule->needs(tense));
  }
  for (const auto& record : records) {
    record->query.list_in(jobs.emplace_back().required);
  }
  return jobs;
}

}  // namespace trimtab::rules
