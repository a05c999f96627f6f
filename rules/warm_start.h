#pragma once

#include <map>
#include <memory>
#include <vector>

#include "rules/answer.h"
#include "rules/pool/pool.h"
#include "rules/target/target.h"

namespace trimtab::rules {

/// Gives new targets the memory that they would have if they had been running, by taking them through
/// the cycles of the recent past. The engine adopts them only once that is complete.
class WarmStart {
 public:
  struct Source {
    std::shared_ptr<const Rule> rule;
    WorkloadCache watched;
  };

  /// For a pool, the targets are its variants, and their rules follow its own.
  WarmStart(std::vector<Source> sources, const std::vector<TargetId>& targets);

  const Rule& rule() const { return *sources_.front().rule; }
  /// How many cycles before the present one it wants.
  int cycles() const;
  /// Oldest first.
  void run_cycle(const Answers& answers, Moment time);

  std::map<TargetId, Target>& targets() { return targets_; }
  Pool& pool() { return pool_; }

 private:
  void run_pool_cycle(const Answers& answers, Moment time);

  std::vector<Source> sources_;
  std::map<TargetId, Target> targets_;
  Pool pool_;
};

}  // namespace trimtab::rules
