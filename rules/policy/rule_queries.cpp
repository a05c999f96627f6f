#include "rules/policy/rule_queries.h"

#include <utility>
#include <variant>

namespace trimtab::rules {
namespace {

// These take a policy that is const or not.

void visit_scaling_queries(auto& policy, const auto& visit) {
  if (policy.activity) {
    visit(*policy.activity, {fact::activity});
  }
  for (auto& signal : policy.signals) {
    visit(signal.query, {signal.name});
    if (auto* total = std::get_if<Total>(&signal.kind); total != nullptr && total->reporting) {
      visit(total->reporting->query, {total->reporting->name});
    } else if (auto* backlog = std::get_if<Backlog>(&signal.kind)) {
      visit(backlog->completed.query, {backlog->completed.name});
    }
    if (auto* fallback = std::get_if<Query>(&signal.fallback)) {
      visit(*fallback, {signal.name, QueryUse::fallback});
    }
  }
  for (auto& guard : policy.guards) {
    visit(guard.query, {guard.name});
  }
}

void visit_target_queries(auto& policy, const auto& visit) {
  if (auto* watch = policy.watch()) {
    visit(watch->recorded, {fact::current, QueryUse::history});
  } else {
    visit(std::get<Query>(policy.current), {fact::current});
  }
  for (const auto& [source, name] : {std::pair(&policy.ready, fact::ready),
                                     {&policy.rollout, fact::rollout},
                                     {&policy.state, fact::state}}) {
    if (auto* query = *source ? std::get_if<Query>(&**source) : nullptr) {
      visit(*query, {name});
    }
  }
  for (const auto& [query, name] :
       {std::pair(&policy.min_from, fact::min_from), {&policy.max_from, fact::max_from}}) {
    if (*query) {
      visit(**query, {name});
    }
  }
  if (policy.budget && policy.budget->budget.max_from) {
    visit(*policy.budget->budget.max_from, {fact::budget_max_from});
  }
  visit_scaling_queries(policy, visit);
}

void visit_rule_queries(auto& rule, const auto& visit) {
  if (auto* named = std::get_if<NamedTarget>(&rule)) {
    visit_target_queries(named->policy, visit);
  } else if (auto* fleet = std::get_if<Fleet>(&rule)) {
    visit_target_queries(fleet->policy, visit);
  } else if (auto* pool = std::get_if<Pool>(&rule)) {
    visit_scaling_queries(pool->policy, visit);
    for (auto& variant : pool->variants) {
      visit_target_queries(variant.policy, visit);
    }
  } else {
    auto& record = std::get<Record>(rule);
    visit(record.query, {record.name});
  }
}

}  // namespace

void for_each_query(const RuleKind& rule, const QueryVisitor& visit) {
  visit_rule_queries(rule, visit);
}

void for_each_query(const TargetPolicy& policy, const QueryVisitor& visit) {
  visit_target_queries(policy, visit);
}

void for_each_query(const ScalingPolicy& policy, const QueryVisitor& visit) {
  visit_scaling_queries(policy, visit);
}

void change_queries(TargetPolicy& policy, const std::function<void(Query&)>& change) {
  visit_target_queries(policy, [&](Query& query, QueryPurpose /*purpose*/) {
    change(query);
    if (query.timestamp) {
      Query timestamp = *query.timestamp;
      change(timestamp);
      query.timestamp = std::make_shared<const Query>(std::move(timestamp));
    }
  });
}

void number_queries(RuleKind& rule) {
  std::size_t next = 0;
  visit_rule_queries(rule, [&](Query& query, QueryPurpose /*purpose*/) { query.slot = next++; });
}

}  // namespace trimtab::rules
