#pragma once

#include <string>
#include <vector>

#include "config/settings.h"

namespace trimtab::replay {

/// The rules that the decision of one target or pool rests on.
struct Narrowed {
  TargetId target;
  /// Copies that ask about no target but those that matter, and have no pin or pause of today.
  rules::Rules rules;
  /// No target has the name, and a pool does.
  bool is_pool = false;
  /// That one unless it is a pool, and all that the rules name.
  std::vector<TargetId> known_targets;
  /// No rule names it, so it can only be a fleet's.
  bool is_in_a_fleet = false;
  /// The fleets that bear on it only if it is their member.
  std::vector<rules::RuleId> fleets_of_one;
};

Result<Narrowed> narrow(const config::Settings& settings, const TargetId& target);

/// What to do if the target is an Autoscaler; empty if the configuration serves none.
std::string advice_on_autoscalers(const config::Settings& settings);

/// The annotations that overrule a decision for a while, and so say nothing about another time.
void erase_pins_and_pauses(Labels& annotations);

}  // namespace trimtab::replay
