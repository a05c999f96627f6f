#pragma once

#include <map>
#include <memory>
#include <optional>

#include "rules/active_rule.h"
#include "rules/report.h"

namespace trimtab::rules {

/// Which rule has which target. A target keeps its state when it goes from one rule to another.
class Ownership {
 public:
  explicit Ownership(TargetTable& targets) : targets_(targets) {}

  /// Gives the target to the rule, from whichever has had it.
  void claim(TargetHandle target, ActiveRule& rule);
  /// Takes all its targets from a rule that is being removed or replaced.
  void release(ActiveRule& rule);
  /// Takes one from a fleet that has not listed it for `forget_after`. A later fleet has the rest of the
  /// cycle to claim it.
  void expire(TargetHandle target);

  /// At the end of a cycle: retires the targets that no rule has claimed. But while a fleet cannot tell
  /// whether one is its own, for the reason `doubt`, that is held where it is.
  void retire_unclaimed(const std::optional<Fault>& doubt, Moment now, Report& report);
  bool has_unclaimed() const { return !unclaimed_.empty(); }
  /// Some have been released that the fleets have not had a cycle to claim.
  bool awaits_fleets() const { return newly_released_ && has_unclaimed(); }

 private:
  void hold(TargetHandle handle, const std::shared_ptr<const TargetPolicy>& policy, const Fault& doubt,
            Moment now, Report& report);

  TargetTable& targets_;
  /// Each with the policy to hold it under, which is null for one that has expired.
  std::map<TargetHandle, std::shared_ptr<const TargetPolicy>> unclaimed_;
  bool newly_released_ = false;
};

}  // namespace trimtab::rules
