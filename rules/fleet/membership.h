#pragma once

#include <vector>

#include "rules/fleet/ownership.h"
#include "rules/observation/observer.h"

namespace trimtab::rules {

/// One cycle of following which targets a fleet has. A named rule beats any fleet, and of two fleets that
/// list a target the earlier has it.
class Membership {
 public:
  Membership(TargetTable& targets, Ownership& ownership, ActiveRule& fleet, const TargetObserver& observer);

  /// Call for each of the fleet's members. False for one that it has not listed for `forget_after`.
  bool keeps(TargetHandle member, bool listed);
  /// Call after that. Takes on the targets that are new to the fleet, and gives them.
  std::vector<TargetHandle> discover();

 private:
  /// Takes the target, or else notes that another rule has it.
  bool contest(TargetHandle handle);
  bool may_take_from(const ActiveRule& owner, TargetHandle handle) const;
  void take(TargetHandle handle);

  TargetTable& targets_;
  Ownership& ownership_;
  ActiveRule& fleet_;
  FleetState& state_;
  const TargetObserver& observer_;
  /// Of its members, how many it lists.
  std::size_t listed_members_ = 0;
  std::vector<TargetHandle> taken_;
};

/// At the end of a cycle, when both have had their say: tells of the targets that the fleet has newly lost to
/// another.
void report_clashes(const TargetTable& targets, ActiveRule& fleet, Report& report);

}  // namespace trimtab::rules
