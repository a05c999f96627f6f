#include "breaker/jump.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/text.h"

namespace trimtab::breaker {
namespace {

constexpr int dips_in_a_rhythm = 3;

}  // namespace

void JumpDetector::advance(Instant now, Duration interval) {
  // The baseline has to outlast any `confirm`.
  if (pending_) {
    return;
  }
  const Instant forgotten = now - (jump_memory_cycles * interval) - Duration(1);
  highest_.forget_up_to(forgotten);
  lowest_.forget_up_to(forgotten);
  dips_ = last_dip_ <= forgotten ? 0 : dips_;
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

const JumpDetector::Pending& JumpDetector::doubt(const Sample& sample, Direction way) {
  if (pending_ && pending_->direction == way) {
    pending_->lasted += sample.elapsed;
    return *pending_;
  }
  if (way == Direction::down) {
    dips_ = std::min(dips_ + 1, dips_in_a_rhythm);
    last_dip_ = sample.time;
  }
  return pending_.emplace(Pending{way, sample.value});
}

bool JumpDetector::confirmed(const Pending& jump, const Sample& sample, const JumpSettings& settings) const {
  // Doubting each dip of a load that keeps dipping would hold the count for ever.
  if (jump.direction == Direction::down && dips_ == dips_in_a_rhythm &&
      sample.window > 2 * settings.confirm) {
    return true;
  }
  // One scrape is often read twice, so the same value again proves less.
  const Duration confirm = sample.value != jump.first_value ? settings.confirm : 2 * settings.confirm;
  return !sample.is_repeat && jump.lasted >= std::max(confirm, sample.at_least);
}

Verdict JumpDetector::judge(const Sample& sample, const JumpSettings& settings) {
  if (const auto way = direction(sample, settings);
      way && !confirmed(doubt(sample, *way), sample, settings)) {
    return make_fault(
        FaultKind::jump,
        fmt::format("{} is over {} times {} than {}, and is not yet confirmed", format_number(sample.value),
                    format_number(settings.factor.value_or(0)), way == Direction::up ? "more" : "less",
                    format_number(baseline(sample, *way).value_or(0))));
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
