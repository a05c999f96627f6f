#include "rules/signal/growth.h"

#include <algorithm>

#include "rules/target/recommendation.h"

namespace trimtab::rules {

std::optional<GrowthLimit> GrowthWatch::limit(const Situation& situation) {
  const auto [level, is_high, measured_on, max_growth, now, span] = situation;
  if (!is_high) {
    attempt_.reset();
    return std::nullopt;
  }
  const Replicas ready = std::max(measured_on, 1);
  const auto goal_of = [&](const Attempt& attempt) { return round_up(attempt.from * situation.max_growth); };
  // Half of what the growth would do to a level that is in proportion to the load is more than noise, if it
  // lasts.
  if (attempt_) {
    const bool is_better =
        ready >= goal_of(*attempt_) && level <= attempt_->worst * (1 + (1 / max_growth)) / 2;
    attempt_->better_since = is_better ? std::optional(attempt_->better_since.value_or(now)) : std::nullopt;
  }
  const bool has_helped = attempt_ && attempt_->better_since && now - *attempt_->better_since >= 2 * span;
  if (!attempt_ || has_helped) {
    attempt_ = {ready, level};
  }
  const bool has_grown = ready >= goal_of(*attempt_);
  attempt_->worst = has_grown ? attempt_->worst : std::max(attempt_->worst, level);
  return GrowthLimit{goal_of(*attempt_), has_grown && !attempt_->better_since};
}

}  // namespace trimtab::rules
