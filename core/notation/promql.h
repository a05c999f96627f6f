#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/notation/duration.h"
#include "core/result.h"
#include "core/target_id.h"

namespace trimtab {

// What can be told of PromQL without parsing it.

/// A bracket or quote that has no partner.
struct Unbalanced {
  /// Within the query, from 1.
  std::size_t line;
  std::string message;
};

std::optional<Unbalanced> find_unbalanced(std::string_view promql);

/// `requests{job="a"}[1m]`
struct RangeSelector {
  /// Empty for a subquery.
  std::string_view selector;
  Duration range;
};

std::vector<RangeSelector> range_selectors(std::string_view promql);
/// Zero if it has none.
Duration longest_range(std::string_view promql);

/// It can give a series where the store has none, as `up or vector(0)` and `10` do.
bool can_answer_without_data(std::string_view promql);

/// Label matchers, such as `namespace="llm",model="llama"`, without any braces around them. They go into
/// queries, so anything else is refused.
Result<std::string> parse_matchers(std::string_view text);
/// Prometheus 3 takes names such as `k8s.pod.name` in quotes.
bool is_quotable_name(std::string_view name);
/// A quotable name as a query has to have it.
std::string label_in_promql(std::string_view name);
std::string series_in_promql(std::string_view name, std::string_view matchers);
/// Either may be empty.
std::string join_matchers(std::string_view first, std::string_view second);
/// `label="value"`, for any value.
std::string equal_matcher(std::string_view label, std::string_view value);
/// Those that choose one target's series among Trimtab's own gauges.
std::string target_matchers(const TargetId& target);

}  // namespace trimtab
