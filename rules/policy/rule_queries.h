#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "rules/policy/rule.h"

namespace trimtab::rules {

/// The names of the readings that are neither signals nor guards.
namespace fact {
inline constexpr std::string_view current = "current";
inline constexpr std::string_view ready = "ready";
inline constexpr std::string_view rollout = "rollout";
inline constexpr std::string_view activity = "activity";
inline constexpr std::string_view state = "state";
inline constexpr std::array all{current, ready, rollout, activity, state};
inline constexpr std::string_view min_from = "min_from";
inline constexpr std::string_view max_from = "max_from";
inline constexpr std::string_view budget_max_from = "budget.max_from";
}  // namespace fact

struct QueryPurpose {
  /// Of the fact, the signal, the guard or the record.
  std::string_view name;
  QueryUse use = QueryUse::required;
};

using QueryVisitor = std::function<void(const Query&, QueryPurpose)>;

/// Every query, other than those for a `timestamp`, which go with the query that they date.
void for_each_query(const RuleKind& rule, const QueryVisitor& visit);
void for_each_query(const TargetPolicy& policy, const QueryVisitor& visit);
void for_each_query(const ScalingPolicy& policy, const QueryVisitor& visit);

/// Sets each query's `slot`.
void number_queries(RuleKind& rule);

/// Each of them, and each one's `timestamp`.
void change_queries(TargetPolicy& policy, const std::function<void(Query&)>& change);

}  // namespace trimtab::rules
