#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "rules/budget/ledger.h"
#include "rules/forecast/load_history.h"
#include "rules/freezes.h"
#include "rules/observation/source.h"
#include "rules/report.h"
#include "rules/rule_table.h"
#include "rules/warm_start.h"

namespace trimtab::rules {

/// Holds the rules and the state of their targets, and takes each through `step`. When a rule is decided is
/// for `Scheduler` to say.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // No two rules may name the same target. One that changes during a cycle has to be withdrawn from that.

  /// Adds the rule, or replaces the one with its id. Its targets keep their state, and no other is touched.
  Report upsert(Rule rule);
  /// Its targets keep their state under whichever rule claims them by the end of the next cycle, and are held
  /// while a fleet cannot tell whether it does.
  Report remove(const RuleId& id);

  enum class Replace : std::uint8_t { changed, all };
  struct Reload {
    RuleEdits edits;
    Report report;
  };
  /// The removals and upserts that lead to these rules.
  Reload reload(const Rules& rules, Replace replace = Replace::changed);

  /// In order.
  Rules rules() const;
  const Rule& rule(const RuleId& id) const { return rules_.at(id).rule; }
  /// It differs whenever those do.
  std::uint64_t revision() const { return rules_.revision(); }
  /// Whether an edit since it was last decided bears on the rule.
  bool is_affected_by_edits(const RuleId& id) const;

  // A cycle.

  /// Whether a signal of the rule is faulty, and has a fallback query that is worth waiting for.
  bool needs_fallback(const RuleId& id, ObservationSource& source, Moment now) const;
  /// For the rule's targets that are new and could have a history.
  std::optional<WarmStart> begin_warm_start(const RuleId& id, ObservationSource& source, Moment now) const;
  /// Call just before deciding its rule.
  void finish_warm_start(WarmStart warm_start);
  /// Just after deciding it: for those of its targets that are held because they were decided without one.
  std::optional<WarmStart> begin_late_warm_start(const RuleId& id, Moment now) const;
  /// At any time, unless its rule has been edited since.
  void finish_late_warm_start(WarmStart warm_start);
  /// For the forecasts of the rule's targets that lack their history.
  std::optional<LoadHistory> begin_load_history(const RuleId& id, Moment now) const;
  /// At any time, unless its rule has been edited since.
  void finish_load_history(LoadHistory history);
  Report decide(const RuleId& id, ObservationSource& source, Moment now);
  /// Call when every rule has been decided: tells of clashes, shares out the budgets, and retires the targets
  /// that no rule has claimed.
  Report end_cycle(Moment now);

  // What happens between cycles. A changed count is acted on at once.

  /// Until the first call for a part that watches, nothing is known of its workloads.
  Report replace_workloads(const PartId& part, WorkloadCache workloads, Instant now);
  /// `workload` is null if it has gone.
  Report update_workload(const PartId& part, const TargetId& target,
                         std::shared_ptr<const WorkloadFacts> workload, Instant now);
  /// An engine that is never told of this orders no write.
  Report set_leadership(Leadership leadership, Instant now);
  /// They hold from each target's next cycle.
  void set_freezes(Freezes freezes) { freezes_ = std::move(freezes); }
  const Freezes& freezes() const { return freezes_; }
  const std::optional<Leadership>& leadership() const { return leadership_; }
  Report end_write(const TargetId& target, const WriteResult& result, Instant now);
  /// The answer, or the lack of one, of the webhook that was told of that decision.
  void set_webhook_advice(const Decision& told, std::optional<Replicas> advice);

  // What it knows.

  std::shared_ptr<Snapshot> snapshot() const;
  std::size_t target_count() const { return targets_.size(); }
  /// Null if no rule has that target.
  const Rule* rule_of(const TargetId& target) const;
  /// Null if it has none yet.
  const Decision* decision_of(const TargetId& target) const;
  /// Whether the fleet lists the target, whoever has that; none while that is not known.
  std::optional<bool> is_listed_by(const RuleId& fleet, const TargetId& target) const;
  /// Why the fleet listed no target in its last cycle, if it did not.
  std::optional<Fault> why_empty(const RuleId& fleet) const;
  /// How many matches of fleets are overruled by an earlier fleet.
  std::size_t clashes() const;
  /// How many are left out because of `most_targets`.
  std::size_t refused() const;

 private:
  class RuleCycle;

  std::vector<TargetId> newcomers(const ActiveRule& rule, const Answers& answers, Moment now,
                                  CountSource source) const;
  ActivePool* find_pool(const TargetId& id) const;
  /// Null unless the policy has a budget.
  std::shared_ptr<const BudgetRoom> room_for(const TargetId& target, const TargetPolicy& policy);
  /// After each decision.
  void post_claim(const Target& target, const TargetPolicy& policy);
  void reconsider(TargetHandle handle, Instant now, Report& report);

  TargetTable targets_;
  Ownership ownership_{targets_};
  RuleTable rules_{targets_, ownership_};
  std::optional<Leadership> leadership_;
  Freezes freezes_;
  std::map<std::string, Ledger> ledgers_;
};

}  // namespace trimtab::rules
