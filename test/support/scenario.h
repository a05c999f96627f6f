#pragma once

#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "config/load.h"
#include "rules/engine.h"

namespace trimtab::test {

config::Loaded parse_text(const std::string& text);

/// A target named `web` with the queries `current` and `load`, at 100 a replica and at most 50 replicas.
std::string web_target(std::string_view more_keys = "");
/// The same for a fleet.
std::string fleet(std::string_view more_keys = "", std::string_view current = "current");

/// The engine on a configuration, with scripted answers and time. It starts at 12:00:00 UTC, and a cycle
/// is 15 s.
class Scenario {
 public:
  struct Series {
    std::string name;
    double value;
  };

  explicit Scenario(const std::string& targets) { configure(targets); }

  void configure(const std::string& targets);
  /// What a query gives from now on. One that was never set is empty.
  Scenario& set(const std::string& promql, double value) { return set(promql, {{"", value}}); }
  Scenario& set(const std::string& promql, std::vector<Series> series);
  Scenario& fail(const std::string& promql, breaker::FaultKind kind = breaker::FaultKind::unreachable);

  /// Each returns the desired count of `default/web` after the last cycle, or -1.
  Replicas cycle(int count = 1);
  /// The workload takes on each decision before the next cycle.
  Replicas follow(int count = 1);
  /// The last cycle again, as after a reload.
  Replicas repeat();
  void pause(Duration length) { now_ = now_ + length; }

  const rules::Decision& decision(const std::string& name = "web") const;
  std::vector<std::string> names() const;
  std::shared_ptr<const rules::Snapshot> snapshot() const { return engine_.snapshot(); }
  /// Of the last cycle.
  const rules::Report& report() const { return report_; }
  Moment now() const { return now_; }

 private:
  rules::Answer answer(const rules::Query& query) const;

  rules::Rules rules_;
  rules::Engine engine_;
  rules::Report report_;
  std::map<std::string, std::variant<std::vector<Series>, breaker::Fault>> script_;
  Moment now_{Instant(std::chrono::hours(1)), WallTime(std::chrono::hours(12) - std::chrono::seconds(15))};
};

}  // namespace trimtab::test
