#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "config/load.h"
#include "rules/engine.h"

namespace trimtab::test {

config::Loaded parse_text(const std::string& text);
/// One a line; empty if it has loaded.
std::string problems_in(const config::Loaded& loaded);

/// A target named `web` with the queries `current` and `load`,, at 100 per replica and at most 50 replicas.
std::string web_target(std::string_view more_keys = "");
/// The same for a fleet.
std::string fleet(std::string_view more_keys = "", std::string_view current = "current");

/// The engine on a configuration, with scripted answers and time. It starts at 12:00:00 UTC, and a cycle
/// is 15 s.
class Scenario {
 public:
  struct Series {
    /// Its target in a fleet, its label `app` in a record, and its text for `state`.
    std::string name;
    double value;
    /// If there are any, they are the labels of a record's series.
    Labels labels;
  };

  enum class Past : std::uint8_t { readable, lost };

  explicit Scenario(const std::string& targets);
  Scenario(Scenario&& other) noexcept;
  Scenario& operator=(Scenario&& other) noexcept;
  ~Scenario();

  /// Takes on a configuration, and decides nothing yet.
  rules::Engine::Reload configure(const std::string& targets);
  /// Decides the rules that this has changed, at the time of the last cycle, as the daemon does.
  Replicas decide_edited();
  /// What a query gives from now on. One that was never set is empty.
  Scenario& set(const std::string& promql, double value) { return set(promql, {{"", value}}); }
  Scenario& set(const std::string& promql, std::vector<Series> series);
  /// Adds as many series of one value to what a query gives.
  Scenario& add_pods(const std::string& promql, int count, double value);
  Scenario& empty(const std::string& promql) { return set(promql, std::vector<Series>()); }
  Scenario& fail(const std::string& promql, FaultKind kind = FaultKind::unreachable);

  /// Each returns the desired count of `default/web` after the last cycle, or -1.
  Replicas cycle(int count = 1);
  /// The workload takes on each decision before the next cycle.
  Replicas follow(int count = 1);
  /// The last cycle again, as after a reload.
  Replicas repeat();
  void pause(Duration length) { now_ = now_ + length; }
  /// Sets the wall clock for the next cycle, from `2026-01-02T03:04:05+01:00`.
  Scenario& at(const std::string& time);
  /// A new process, whose first cycle can read the cycles so far back, or cannot.
  void restart(Past past);
  void advise(std::optional<Replicas> advice) const { engine().set_webhook_advice(decision(), advice); }

  const rules::Rules& configured() const { return rules_; }
  /// Counted through all the rules: a named target, a fleet and each variant of a pool is one.
  rules::PartId part(std::size_t number = 0) const;
  rules::Engine& engine() const;
  const rules::Decision& decision(const std::string& name = "web") const;
  std::vector<std::string> names() const;
  std::shared_ptr<rules::Snapshot> snapshot() const { return engine().snapshot(); }
  /// Of the last cycle.
  const rules::Report& report() const;
  /// The queries of the rules that took part in it.
  const std::set<std::string>& asked() const;
  Moment now() const { return now_; }

 private:
  using Script = std::map<std::string, std::variant<std::vector<Series>, Fault>>;
  using Recording = std::vector<std::pair<Moment, Script>>;

  class Process;

  Replicas run_cycle(bool only_edited);

  rules::Rules rules_;
  std::unique_ptr<Process> process_;
  Script script_;
  Recording past_;
  Moment now_{Instant(std::chrono::hours(1)), WallTime(std::chrono::hours(12) - std::chrono::seconds(15))};
};

inline constexpr int window_cycles = 20;
inline constexpr int settle_cycles = 8;
inline constexpr const char* no_window = "scale_down.window = '0s'\n";
/// For the end of a signal.
inline constexpr const char* no_jumps = "jump = false\n";

/// `current` has been `replicas`, and `load` what they carry, for long enough to fill every memory.
Scenario steady(Replicas replicas, const std::string& targets = web_target());

}  // namespace trimtab::test
