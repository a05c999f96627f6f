#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/document/problem.h"
#include "replay/model/simulation.h"
#include "replay/trace/series.h"

namespace trimtab::replay {

/// What has to hold in each cycle from the one in force at `from` to the one in force at `until`.
struct Expectation {
  config::Place place;
  Duration from{};
  Duration until{};
  std::optional<Replicas> current;
  std::optional<Replicas> desired;
  std::optional<Replicas> recommended;
  std::optional<breaker::State> breaker;
  std::optional<rules::Reason> reason;
  std::optional<FaultSet> faults;
  /// The desired counts of a pool's variants, by name.
  std::map<std::string, Replicas> variants;
};

/// One `[[case]]` of a test file. Each signal that its rules need has a column.
struct RuleTest {
  std::string name;
  /// The rule that the expectations are about, as an index into those that have to run for it.
  std::size_t subject = 0;
  std::vector<rules::Rule> rules;
  WallTime time;
  Simulation::Settings settings;
  Table table;
  std::vector<Expectation> expectations;
};

/// For each expectation that fails, its first failure with the explanation.
std::vector<std::string> run_test(const RuleTest& test);

}  // namespace trimtab::replay
