#include "rules/warm_start.h"

#include <algorithm>

namespace trimtab::rules {
namespace {

constexpr Duration::rep most_cycles = 10'000;

}  // namespace

WarmStart::WarmStart(std::vector<Source> sources, const std::vector<TargetId>& targets)
    : sources_(std::move(sources)) {
  for (Source& source : sources_) {
    source.watched.tense = Tense::past;
  }
  for (const TargetId& target : targets) {
    targets_.try_emplace(target);
  }
}

int WarmStart::cycles() const {
  const Rule& rule = this->rule();
  const Duration remembered =
      std::max({rule.scale_down.window, rule.scale_up.window, rule.scale_down.limit.period,
                rule.scale_up.limit.period, rule.pool ? rule.pool->pending_timeout : Duration::zero(),
                rule.allows_zero() || rule.watch ? rule.idle_after : Duration::zero()});
  // The oldest of that was judged by the jump baseline, and may have been held after an outage.
  Duration before_that = rule.scale_down.window;
  for (const Signal& signal : rule.signals) {
    before_that =
        std::max(before_that, (breaker::jump_memory_cycles * rule.interval) + (2 * signal.jump.confirm));
  }
  return static_cast<int>(std::min(((remembered + before_that) / rule.interval) + 1, most_cycles));
}

void WarmStart::run_cycle(const Answers& answers, Moment time) {
  if (rule().pool) {
    run_pool_cycle(answers, time);
    return;
  }
  const Inputs inputs(sources_.front().rule, answers, time, sources_.front().watched);
  for (auto& [id, target] : targets_) {
    // The time before a workload existed is no outage.
    if (target.decision() || inputs.measure(rule().current, id).verdict) {
      target.run_cycle(id, inputs, Target::Mode::refill);
    }
  }
}

void WarmStart::run_pool_cycle(const Answers& answers, Moment time) {
  std::vector<Pool::Member> members;
  bool all_exist = true;
  for (const auto& [variant, watched] : std::span(sources_).subspan(1)) {
    const Inputs& inputs =
        members.emplace_back(Pool::Member{targets_.at(variant->id()), {variant, answers, time, watched}})
            .inputs;
    all_exist = all_exist && inputs.measure(variant->current, variant->id()).verdict;
  }
  if (all_exist || pool_.demand().decision()) {
    pool_.run_cycle({sources_.front().rule, answers, time, Target::Mode::refill}, members);
  }
}

}  // namespace trimtab::rules
