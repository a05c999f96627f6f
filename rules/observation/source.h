#pragma once

#include "rules/observation/observer.h"
#include "rules/policy/rule.h"

namespace trimtab::rules {

struct Decision;

/// Where the engine gets a cycle's observations from.
class ObservationSource {
 public:
  virtual ~ObservationSource() = default;

  /// They have to last until the rule has been decided.
  virtual Answers answers(const Rule& rule) = 0;
  virtual CountSource count_source() const { return CountSource::live; }
  /// It answers `Report::wants_load_history`.
  virtual bool has_load_history() const { return false; }
  /// A simulation gives what its workload would show, where a daemon gives what the answers do.
  virtual Observation observe(const Rule& /*rule*/, const TargetObserver& observer, const TargetId& target) {
    return observer.observe(target);
  }
  /// Hears of a large fleet's decisions a few at a time, while it is being decided. If it lets go of those
  /// that they replace, the fleet's decisions are never in memory twice.
  virtual void take_decisions(std::span<const std::shared_ptr<const Decision>> /*decisions*/) {}
};

}  // namespace trimtab::rules
