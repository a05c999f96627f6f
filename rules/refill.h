#pragma once

#include <map>
#include <memory>
#include <vector>

#include "rules/answer.h"
#include "rules/target.h"

namespace trimtab::rules {

/// Gives new targets the memory that they would have if they had been running, by taking them through
/// the cycles of the recent past. The engine adopts them only once that is complete.
class Refill {
 public:
  Refill(std::shared_ptr<const Rule> rule, const std::vector<TargetId>& targets, Watched watched);

  const Rule& rule() const { return *rule_; }
  /// How many cycles before the present one it wants.
  int cycles() const;
  /// Oldest first.
  void run_cycle(const Answers& answers, Moment time);

  std::map<TargetId, Target>& targets() { return targets_; }

 private:
  std::shared_ptr<const Rule> rule_;
  Watched watched_;
  std::map<TargetId, Target> targets_;
};

}  // namespace trimtab::rules
