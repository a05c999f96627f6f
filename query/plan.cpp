#include "query/plan.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "rules/policy/rule_queries.h"

namespace trimtab::query {
namespace {

std::vector<RequestId>& list_for(rules::QueryUse use, Plan::Needs& needs) {
  if (use == rules::QueryUse::required) {
    return needs.required;
  }
  return use == rules::QueryUse::fallback ? needs.fallbacks : needs.history;
}

}  // namespace

Plan::Plan(const rules::Rules& rules) {
  for (const rules::Rule& rule : rules) {
    upsert(rule);
  }
}

// The new queries are taken before the old are let go, so that those which stay keep their requests.
std::vector<RequestId> Plan::upsert(const rules::Rule& rule) {
  Reader reader =
      acquire_all([&](const rules::QueryVisitor& visit) { rules::for_each_query(*rule.kind, visit); });
  return release(std::exchange(readers_[rule.id], std::move(reader)));
}

std::vector<RequestId> Plan::remove(const rules::RuleId& rule) {
  const auto removed = readers_.extract(rule);
  return removed ? release(removed.mapped()) : std::vector<RequestId>();
}

void Plan::add(const rules::RuleId& id, std::span<const rules::Query> queries, std::size_t required) {
  readers_[id] = acquire_all([&](const rules::QueryVisitor& visit) {
    for (const rules::Query& query : queries) {
      visit(query, {.use = query.slot < required ? rules::QueryUse::required : rules::QueryUse::fallback});
    }
  });
}

Plan::Reader Plan::acquire_all(const std::function<void(const rules::QueryVisitor&)>& list) {
  Reader reader;
  std::map<RequestId, rules::QueryUse> uses;
  list([&](const rules::Query& query, rules::QueryPurpose purpose) {
    const auto take = [&](const rules::Query& one) {
      const Position position = acquire(one);
      rules::QueryUse& use = uses.try_emplace(position.request, purpose.use).first->second;
      use = std::min(use, purpose.use);
      return position;
    };
    reader.bindings.push_back(
        {query.slot, take(query), query.timestamp ? std::optional(take(*query.timestamp)) : std::nullopt});
  });
  for (const auto& [request, use] : uses) {
    list_for(use, reader.needs).push_back(request);
    ++requests_[request].readers;
  }
  return reader;
}

Plan::Position Plan::acquire(const rules::Query& query) {
  const auto known = ids_.find({query.source, query.promql, query.tenant});
  const RequestId id = known != ids_.end() ? known->second : add_request(query);
  std::vector<Grouping>& groupings = requests_[id].groupings;
  auto place = std::ranges::find(groupings, query.grouping, &Grouping::how);
  if (place == groupings.end()) {
    place = std::ranges::find(groupings, std::size_t{0}, &Grouping::references);
    place = place != groupings.end() ? place : groupings.emplace(place);
    place->how = query.grouping;
    ++requests_[id].revision;
  }
  ++place->references;
  return {id, static_cast<std::size_t>(place - groupings.begin())};
}

RequestId Plan::add_request(const rules::Query& query) {
  if (free_.empty()) {
    free_.push_back(requests_.size());
    requests_.emplace_back();
  }
  const RequestId id = free_.back();
  free_.pop_back();
  const Request& request = requests_[id] = {query.source, query.promql, query.tenant};
  ids_[{request.source, request.promql, request.tenant}] = id;
  return id;
}

std::vector<RequestId> Plan::release(const Reader& reader) {
  for (const auto& [slot, value, timestamp] : reader.bindings) {
    --requests_[value.request].groupings[value.grouping].references;
    if (timestamp) {
      --requests_[timestamp->request].groupings[timestamp->grouping].references;
    }
  }
  std::vector<RequestId> dropped;
  for (const auto* list : {&reader.needs.required, &reader.needs.fallbacks, &reader.needs.history}) {
    std::ranges::copy_if(*list, std::back_inserter(dropped),
                         [&](RequestId id) { return --requests_[id].readers == 0; });
  }
  for (const RequestId id : dropped) {
    ids_.erase({requests_[id].source, requests_[id].promql, requests_[id].tenant});
    requests_[id] = {};
    free_.push_back(id);
  }
  return dropped;
}

std::size_t Plan::requests_in_a_cycle() const {
  std::set<RequestId> sent;
  for (const auto& [id, reader] : readers_) {
    sent.insert(reader.needs.required.begin(), reader.needs.required.end());
    sent.insert(reader.needs.fallbacks.begin(), reader.needs.fallbacks.end());
  }
  return sent.size();
}

rules::Answers Plan::answers(const rules::RuleId& rule, const FindAnswer& find) const {
  rules::Answers all;
  for (const auto& [slot, value, timestamp] : readers_.at(rule).bindings) {
    all.set(slot, {&find(value), timestamp ? &find(*timestamp) : nullptr});
  }
  return all;
}

}  // namespace trimtab::query
