#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/document/problem.h"
#include "replay/reacting.h"
#include "replay/trace/series.h"
#include "rules/target/decision.h"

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
  /// The target or pool that the expectations are about.
  TargetId subject;
  bool is_pool = false;
  /// Those that have to run for it.
  rules::Rules rules;
  WallTime time;
  RecordedLoad::Settings settings;
  /// Without one, the signals are the series whatever the count.
  std::optional<Reacting> model;
  Table table;
  std::vector<Expectation> expectations;
};

/// For each expectation that fails, its first failure with the explanation.
std::vector<std::string> run_test(const RuleTest& test);

}  // namespace trimtab::replay
