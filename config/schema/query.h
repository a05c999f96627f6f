#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "breaker/jump.h"
#include "config/document/section.h"
#include "config/settings.h"
#include "rules/policy/budget.h"
#include "rules/policy/query.h"

namespace trimtab::config {

/// What a query takes from its surroundings.
struct Context {
  const query::Sources& sources;
  Problems& broken_queries;
  Duration interval;
  bool has_kubernetes = false;
  std::vector<std::string> compat;
  PodWatching pods = PodWatching::if_needed;
  std::span<const rules::Budget> budgets;
  std::optional<rules::Join> each;
  /// The target's workload is watched, so its labels are known.
  bool watched = false;
  /// The query is a record's, whose series belong to no target.
  bool for_record = false;

  /// `[prometheus]` stands in for one that does not exist, which has been reported.
  const query::Prometheus& source(const std::string& name) const {
    return sources.at(sources.contains(name) ? name : "");
  }
};

std::optional<std::string> read_source(Section& section, const query::Sources& sources);
std::optional<rules::Join> read_join(Section& parent, const Context& context);

/// The query that is the value of `key`: PromQL, or a table of a query's keys.
std::optional<rules::Query> read_query(Section& parent, std::string_view key, const Context& context,
                                       const breaker::Screen& screen = {});

/// A query's keys, from a table that may have others too. What it leaves out comes from `base`.
rules::Query read_query_keys(Section& section, const Context& context, rules::Query base = {});
/// The same, without the keys that are about numbers.
rules::Query read_unscreened_keys(Section& section, const Context& context, rules::Query base = {});

breaker::JumpSettings read_jump(Section& section, Duration interval);

}  // namespace trimtab::config
