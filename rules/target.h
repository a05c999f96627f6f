#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "breaker/breaker.h"
#include "rules/answer.h"
#include "rules/decision.h"
#include "rules/history.h"

namespace trimtab::rules {

/// One cycle's answers to one rule's queries.
struct Inputs {
  Inputs(std::shared_ptr<const Rule> for_rule, const Answers& answers);

  std::shared_ptr<const Rule> rule;
  const Answer* current;
  std::vector<const Answer*> signals;
};

/// The memory of one target. It outlives rules, which is how a reload loses nothing.
class Target {
 public:
  /// Judges the readings, decides, and records the decision. A second call for the same moment, as
  /// after a reload, takes the first one's place and is not a further cycle to the breaker.
  void run_cycle(const TargetId& id, const Inputs& inputs, Moment now);

  /// Null before the first cycle.
  const std::shared_ptr<const Decision>& decision() const { return decision_; }

 private:
  bool repeats(Moment now) const { return decision_ && decision_->time.steady == now.steady; }
  void read(Decision& next, const Inputs& inputs) const;
  void update_breaker(const Decision& next);
  void update_history(Decision& next);
  void conclude(Decision& next, History& history) const;
  void hold_after(Duration outage, const Decision& next);

  breaker::Breaker breaker_;
  /// Absent until the workload's count has been read.
  std::optional<History> history_;
  Instant recovery_ends_ = Instant::min();
  std::shared_ptr<const Decision> decision_;
};

}  // namespace trimtab::rules
