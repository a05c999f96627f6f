#include "rules/history.h"

#include <algorithm>

namespace trimtab::rules {
namespace {

/// An HPA adopts a rollout's surge pods as long as they lie within its dead band. Only a rise beyond
/// that is somebody's intent.
bool beyond_dead_band(Replicas count, Replicas standing) {
  return std::int64_t{count} * 9 > std::int64_t{standing} * 10;
}

}  // namespace

History::History(Replicas current, Instant now)
    : current_(current), standing_(current), applied_(current), moved_at_(now), scale_down_window_(now) {}

void History::advance(const Rule& rule, Instant now) {
  scale_down_window_.advance(now, rule.scale_down.window);
  superseded_.erase(superseded_.begin(),
                    std::ranges::lower_bound(superseded_, now - rule.settle, {}, &Superseded::time));
}

std::optional<CountChange> History::observe(Replicas current, Instant now) {
  const Replicas before = std::exchange(current_, current);
  // As much of the move has been applied as `current` has gone along with, even if it went further.
  applied_ = std::clamp(current, std::min(applied_, standing_), std::max(applied_, standing_));
  if (current == before) {
    return std::nullopt;
  }
  const Direction direction = current > before ? Direction::up : Direction::down;
  if (was_asked_for(before, current)) {
    // The way back from a drift passes counts that never stood.
    applied_ = direction == Direction::up ? std::max(applied_, current) : std::min(applied_, current);
    return CountChange{direction, Cause::decision};
  }
  if (direction == Direction::up && beyond_dead_band(current, standing_)) {
    standing_ = applied_ = current;
    scale_down_window_.record(now, current);
  }
  return CountChange{direction, Cause::drift};
}

bool History::was_asked_for(Replicas from, Replicas to) const {
  const auto on_the_way_to = [&](Replicas asked) { return to > from ? to <= asked : to >= asked; };
  return on_the_way_to(standing_) || std::ranges::any_of(superseded_, on_the_way_to, &Superseded::count);
}

void History::expire_move(Duration settle, Instant now) {
  if (standing_ != applied_ && now - moved_at_ >= settle) {
    superseded_.push_back({now, standing_});
    standing_ = applied_;
    scale_down_window_.lower_to(applied_);
  }
}

void History::renew_move(Instant now) {
  moved_at_ = now;
}

void History::record(std::optional<Replicas> recommended, Replicas desired, Instant now) {
  if (recommended) {
    scale_down_window_.record(now, *recommended);
  }
  if (desired != standing_) {
    // Only a move that is still on its way can show late.
    if (standing_ != applied_) {
      superseded_.push_back({now, standing_});
    }
    standing_ = desired;
    moved_at_ = now;
  }
}

}  // namespace trimtab::rules
