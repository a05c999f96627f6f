#include "query/plan.h"

#include <algorithm>

namespace trimtab::query {

Plan::Plan(const rules::Rules& rules) : request_counts(rules.size()) {
  std::unordered_map<std::string_view, std::size_t> by_text;
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    for (const rules::Query* query : rules[rule]->queries()) {
      const auto [entry, is_new] = by_text.try_emplace(query->promql, requests.size());
      Request& request = is_new ? requests.emplace_back(Request{query->promql}) : requests[entry->second];
      if (request.readers.empty() || request.readers.back() != rule) {
        request.readers.push_back(rule);
        ++request_counts[rule];
      }
      const auto join =
          static_cast<std::size_t>(std::ranges::find(request.joins, query->each) - request.joins.begin());
      if (join == request.joins.size()) {
        request.joins.push_back(query->each);
      }
      positions[query] = {entry->second, join};
    }
  }
}

}  // namespace trimtab::query
