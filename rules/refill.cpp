#include "rules/refill.h"

#include <algorithm>

namespace trimtab::rules {
namespace {

constexpr Duration::rep most_cycles = 10'000;

}  // namespace

Refill::Refill(std::shared_ptr<const Rule> rule, const std::vector<TargetId>& targets, Watched watched)
    : rule_(std::move(rule)), watched_(std::move(watched)) {
  watched_.tense = Tense::past;
  for (const TargetId& target : targets) {
    targets_.try_emplace(target);
  }
}

int Refill::cycles() const {
  const Rule& rule = *rule_;
  const Duration remembered = std::max(
      {rule.scale_down.window, rule.scale_up.window, rule.scale_down.limit.period, rule.scale_up.limit.period,
       rule.allows_zero() || rule.watch ? rule.idle_after : Duration::zero()});
  // The oldest of that was judged by the jump baseline, and may have been held after an outage.
  Duration before_that = rule.scale_down.window;
  for (const Signal& signal : rule.signals) {
    before_that =
        std::max(before_that, (breaker::jump_memory_cycles * rule.interval) + (2 * signal.jump.confirm));
  }
  return static_cast<int>(std::min(((remembered + before_that) / rule.interval) + 1, most_cycles));
}

void Refill::run_cycle(const Answers& answers, Moment time) {
  const Inputs inputs(rule_, answers, time, watched_);
  for (auto& [id, target] : targets_) {
    // The time before a workload existed is no outage.
    if (target.decision() || inputs.measure(rule_->current, id).verdict) {
      target.run_cycle(id, inputs, Target::Mode::refill);
    }
  }
}

}  // namespace trimtab::rules
