#include "rules/policy/policy.h"

#include <algorithm>
#include <map>

namespace trimtab::rules {

bool Policy::watches() const {
  return std::ranges::any_of(rules, [](const auto& rule) { return rule->watch.has_value(); });
}

bool Policy::writes() const {
  return std::ranges::any_of(rules, &Rule::write);
}

std::vector<QuerySet> Policy::needs(Tense tense) const {
  std::vector<QuerySet> jobs;
  jobs.reserve(rules.size() + records.size());
  for (const auto& rule : rules) {
    const QuerySet& own = jobs.emplace_back(rule->needs(tense));
    if (rule->member_of) {
      std::ranges::copy(own.required, std::back_inserter(jobs[decider_of(jobs.size() - 1)].required));
    }
  }
  for (const auto& record : records) {
    record->query.list_in(jobs.emplace_back().required);
  }
  return jobs;
}

std::size_t Policy::decider_of(std::size_t job) const {
  while (job < rules.size() && rules[job]->member_of) {
    --job;
  }
  return job;
}

std::vector<std::vector<std::size_t>> Policy::sources() const {
  // Each is also there under no namespace.
  std::map<TargetId, std::vector<std::size_t>> named;
  std::vector<std::size_t> fleets;
  for (std::size_t job = 0; job < rules.size(); ++job) {
    if (const Rule& rule = *rules[job]; rule.name) {
      named[rule.id()].push_back(job);
      named[{"", *rule.name}].push_back(job);
    } else if (!rule.at_least) {
      fleets.push_back(job);
    }
  }
  std::vector<std::vector<std::size_t>> all(rules.size());
  for (std::size_t job = 0; job < rules.size(); ++job) {
    if (const Rule& rule = *rules[job]; rule.at_least) {
      const auto found =
          named.find(rule.is_fleet() ? rule.at_least->of : rule.at_least->source_for(rule.id()));
      all[job] = found == named.end() ? fleets : found->second;
    }
  }
  return all;
}

std::vector<std::vector<std::size_t>> Policy::prerequisites() const {
  std::vector<std::vector<std::size_t>> all(rules.size() + records.size());
  const auto all_sources = sources();
  for (std::size_t job = 0; job < rules.size(); ++job) {
    if (rules[job]->member_of) {
      all[decider_of(job)].push_back(job);
    }
    for (const std::size_t source : all_sources[job]) {
      all[job].push_back(decider_of(source));
    }
  }
  return all;
}

std::vector<std::size_t> Policy::order() const {
  const auto before = prerequisites();
  std::vector<std::vector<std::size_t>> after(before.size());
  std::vector<std::size_t> waits_for;
  std::vector<std::size_t> sorted;
  for (std::size_t job = 0; job < before.size(); ++job) {
    for (const std::size_t earlier : before[job]) {
      after[earlier].push_back(job);
    }
    if (waits_for.emplace_back(before[job].size()) == 0) {
      sorted.push_back(job);
    }
  }
  for (std::size_t next = 0; next < sorted.size(); ++next) {
    std::ranges::copy_if(after[sorted[next]], std::back_inserter(sorted),
                         [&](std::size_t job) { return --waits_for[job] == 0; });
  }
  return sorted;
}

}  // namespace trimtab::rules
