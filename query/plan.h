#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "rules/rule.h"

namespace trimtab::query {

/// The distinct queries behind a set of rules, and who waits for each.
struct Plan {
  struct Request {
    std::string promql;
    /// The distinct ways in which its series are joined to targets.
    std::vector<std::optional<rules::Join>> joins;
    /// Indices into the rules, each once.
    std::vector<std::size_t> readers;
  };

  struct Position {
    std::size_t request;
    std::size_t join;
  };

  Plan() = default;
  /// The rules have to outlive it.
  explicit Plan(const rules::Rules& rules);

  std::vector<Request> requests;
  std::unordered_map<const rules::Query*, Position> positions;
  /// For each rule.
  std::vector<std::size_t> request_counts;
};

}  // namespace trimtab::query
