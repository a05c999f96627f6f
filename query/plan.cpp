#include "query/plan.h"

#include <algorithm>
#include <map>

namespace trimtab::query {
namespace {

std::size_t index_of(const rules::SeriesGrouping& view, std::vector<rules::SeriesGrouping>& views) {
  const auto index = static_cast<std::size_t>(std::ranges::find(views, view) - views.begin());
  if (index == views.size()) {
    views.push_back(view);
  }
  return index;
}

}  // namespace

Plan::Plan(const rules::Policy& policy, rules::Tense tense) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> known;
  const auto add = [&](const std::vector<const rules::Query*>& queries, std::vector<std::size_t>& needed) {
    const std::size_t job = jobs.size() - 1;
    for (const rules::Query* query : queries) {
      const auto [entry, is_new] = known.try_emplace({query->source, query->promql}, requests.size());
      Request& request =
          is_new ? requests.emplace_back(Request{query->source, query->promql}) : requests[entry->second];
      if (request.readers.empty() || request.readers.back() != job) {
        request.readers.push_back(job);
        needed.push_back(entry->second);
      }
      positions[query] = {entry->second, index_of(query->grouping, request.views)};
    }
  };
  for (const rules::QuerySet& needs : policy.needs(tense)) {
    Job& job = jobs.emplace_back();
    add(needs.required, job.required);
    add(needs.standby, job.standby);
  }
}

}  // namespace trimtab::query
