#pragma once

#include <map>
#include <optional>
#include <span>

#include "rules/pool/allocation.h"
#include "rules/target/target.h"

namespace trimtab::rules {

/// The memory of one pool. Its demand is decided like a target's count, and then shared out among its
/// variants.
class Pool {
 public:
  struct Member {
    Target& target;
    Inputs inputs;
  };

  struct Cycle {
    std::shared_ptr<const Rule> rule;
    const Answers& answers;
    Moment now;
    Target::Mode mode;
    /// For `at_least`.
    std::optional<double> source;
  };

  /// `members` are in the order of the rule's variants.
  void run_cycle(const Cycle& cycle, std::span<const Member> members);

  Target& demand() { return demand_; }
  const Target& demand() const { return demand_; }

 private:
  /// How well one variant has delivered.
  class Record {
   public:
    /// Sets what follows from its past. `last` may be null.
    void judge(Supply& supply, const Decision* last, const Rule& pool, Instant now);

   private:
    std::optional<Instant> since_;
    LowWindow<Replicas> counts_;
    HighWindow<Replicas> ready_;
    int refusals_ = 0;
    std::optional<Instant> above_share_since_;
  };

  Demand demand_of(const Decision& pool, std::span<const Member> members);
  /// How much of the demand has been applied.
  Replicas applied(std::span<const Supply> supplies, Target::Mode mode) const;
  Verdict read_saturation(const Cycle& cycle, const Signal& signal, std::span<const Replicas> ready,
                          FromVariants& told) const;
  void decide_demand(const Cycle& cycle, std::span<const Member> members, std::span<const Decision> drafts,
                     std::span<const Supply> supplies);

  Target demand_;
  /// What signals, floors and the breaker have asked for in the scale-down window.
  HighWindow<Replicas> asked_;
  std::map<TargetId, Record> records_;
  /// Of the pods that the signals come from.
  std::optional<Replicas> ready_capacity_;
  std::optional<Instant> grown_at_;
};

}  // namespace trimtab::rules
