#include "breaker/jump.h"

#include <fmt/core.h>

#include "core/text.h"

namespace trimtab::breaker {

void JumpDetector::advance(Instant now, Duration interval) {
  const Instant oldest = now - (jump_memory_cycles * interval);
  highest_.forget_up_to(oldest - Duration(1));
  lowest_.forget_up_to(oldest - Duration(1));
}

std::optional<double> JumpDetector::baseline(const Sample& sample, Direction direction) const {
  return direction == Direction::up ? std::max(highest_.extreme(), sample.carried) : lowest_.extreme();
}

std::optional<Direction> JumpDetector::direction(const Sample& sample, const JumpSettings& settings) const {
  if (!settings.factor) {
    return std::nullopt;
  }
  // A factor says nothing about values below zero.
  if (const auto high = baseline(sample, Direction::up);
      high && *high >= 0 && sample.value > *high * *settings.factor) {
    return Direction::up;
  }
  if (const auto low = baseline(sample, Direction::down);
      low && *low > 0 && sample.value < *low / *settings.factor) {
    return Direction::down;
  }
  return std::nullopt;
}

Verdict JumpDetector::judge(const Sample& sample, const JumpSettings& settings) {
  if (const auto way = direction(sample, settings)) {
    if (pending_ && pending_->direction == *way) {
      pending_->lasted += sample.elapsed;
    } else {
      pending_ = Pending{*way, sample.value};
    }
    // One scrape is often read twice, so the same value again proves less.
    const bool changed = sample.value != pending_->first_value;
    if (pending_->lasted < (changed ? settings.confirm : 2 * settings.confirm)) {
      return fault(
          FaultKind::jump,
          fmt::format("{} is over {} times {} than {}, and is not yet confirmed", format_number(sample.value),
                      format_number(settings.factor.value_or(0)), way == Direction::up ? "more" : "less",
                      format_number(baseline(sample, *way).value_or(0))));
    }
  }
  accept(sample);
  return sample.value;
}

void JumpDetector::accept(const Sample& sample) {
  pending_.reset();
  highest_.record(sample.time, sample.value);
  lowest_.record(sample.time, sample.value);
}

}  // namespace trimtab::breaker
