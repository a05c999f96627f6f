#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "rules/policy/policy.h"

namespace trimtab::query {

/// The distinct queries behind a policy, and which of its jobs wait for each.
struct Plan {
  struct Request {
    std::string source;
    std::string promql;
    /// The distinct ways in which its series are read.
    std::vector<rules::SeriesGrouping> views;
    /// Indices of jobs, each once.
    std::vector<std::size_t> readers;
  };

  /// Indices of requests, each once.
  struct Job {
    std::vector<std::size_t> required;
    std::vector<std::size_t> standby;
  };

  struct Position {
    std::size_t request;
    std::size_t grouping;
  };

  Plan() = default;
  /// The policy's rules and records have to outlive it.
  explicit Plan(const rules::Policy& policy, rules::Tense tense = rules::Tense::present);

  std::vector<Request> requests;
  std::vector<Job> jobs;
  std::unordered_map<const rules::Query*, Position> positions;
};

}  // namespace trimtab::query
