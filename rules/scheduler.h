#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "rules/engine.h"
#include "rules/policy/dependencies.h"

namespace trimtab::rules {

/// What a cycle needs from outside. None of its calls may wait for anything: whoever runs the cycle calls
/// `Scheduler::consider` when an answer to one of these questions may have changed.
class CycleSource : public ObservationSource {
 public:
  enum class Progress : std::uint8_t { waiting, all_but_fallbacks, complete };

  /// How far the rule's queries have ended, well or badly.
  virtual Progress progress(const Rule& /*rule*/) const { return Progress::complete; }
  /// The engine has had first word, good or bad, of all that the rule needs from Kubernetes.
  virtual bool knows_workloads(const Rule& /*rule*/) const { return true; }
  /// Whether a warm start for the rule is worth trying.
  virtual bool offers_history(const Rule& rule) const = 0;
  /// Takes it through its cycles, now or in however many cycles, and then calls `Scheduler::end_warm_start`.
  /// It lasts until then, or until `cancel_history`.
  virtual void read_history(WarmStart& warm_start) = 0;
  virtual void cancel_history(const RuleId& /*rule*/) {}
  /// Of one rule, or of the end of the cycle.
  virtual void take_report(const Report& report) = 0;
};

/// Runs cycles. Each rule is decided once in each, as soon as it has its answers, what its `at_least` is of
/// has been decided, and its new targets have had their warm start. One that outlasts the cycle goes on
/// beside the later ones, and one that fails is tried again.
class Scheduler {
 public:
  enum class Scope : std::uint8_t {
    all,
    /// The rules that have been edited since they were last decided.
    edited,
  };

  Scheduler(Engine& engine, CycleSource& source) : engine_(engine), source_(source) {}

  /// Before its first cycle: has it run just these of the engine's rules, beside a scheduler that runs all
  /// of them, and leaves it to that one to end the engine's cycles.
  void limit_to(Rules rules);
  /// Gives the rules of the cycle, which last until the next, and decides none yet. What an earlier cycle has
  /// left undecided is dropped.
  std::vector<const Rule*> begin(Moment time, Scope scope = Scope::all);
  /// The rule is being edited or removed, and takes no further part in this cycle. Gives whether it was yet
  /// to be decided.
  bool withdraw(const RuleId& rule);
  void consider(const RuleId& rule);
  void consider_all();
  /// If it is not `complete`, the rule's new targets go without history for now.
  void end_warm_start(const RuleId& rule, bool complete);
  bool all_decided() const { return undecided_ == 0; }
  /// Decides the rules that are left, on the answers that there are, and ends the cycle. Gives how many of
  /// them were still waiting for their past.
  std::size_t finish();

 private:
  enum class Phase : std::uint8_t { waiting, warming, decided };

  struct Task {
    Phase phase = Phase::decided;
    /// How many of its prerequisites are undecided.
    std::size_t waits_for = 0;
  };

  struct PendingPast {
    WarmStart warm_start;
    /// Its targets have been decided without it.
    bool is_late = false;
  };

  /// When a rule's history may be read again.
  struct Rest {
    Instant ends;
    int failures = 0;
  };

  void take_rules(Rules rules);
  void follow_rules();
  void drop_void_warm_starts();
  void rest_after(const WarmStart& warm_start, bool complete);
  void read_history_late(const Rule& rule);
  /// Gives the rules that were waiting.
  std::vector<RuleId> stop_waiting_for_history();
  void work();
  bool is_ready(const Rule& rule);
  void start(std::size_t index);
  void decide(std::size_t index);
  void conclude(std::size_t index);
  void release_dependants(std::size_t node);

  Engine& engine_;
  CycleSource& source_;
  std::optional<std::uint64_t> revision_;
  Rules rules_;
  std::unordered_map<RuleId, std::size_t, RuleIdHash> indices_;
  Dependencies dependencies_;

  Moment time_;
  /// By node of `dependencies_`.
  std::vector<Task> tasks_;
  std::size_t undecided_ = 0;
  std::map<RuleId, PendingPast> warm_starts_;
  std::map<RuleId, Rest> rests_;
  /// The rules to look at. The source may call back, and that only adds to these.
  std::deque<std::size_t> agenda_;
  bool working_ = false;
  bool overdue_ = false;
  bool is_limited_ = false;
};

}  // namespace trimtab::rules
