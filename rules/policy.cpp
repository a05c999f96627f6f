#include "rules/policy.h"

namespace trimtab::rules {

std::vector<Needs> Policy::needs() const {
  std::vector<Needs> jobs;
  jobs.reserve(rules.size() + records.size());
  for (const auto& rule : rules) {
    jobs.push_back(rule->needs());
  }
  for (const auto& record : records) {
    record->query.list_in(jobs.emplace_back().required);
  }
  return jobs;
}

}  // namespace trimtab::rules
