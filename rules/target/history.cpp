#include "rules/target/history.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace trimtab::rules {
namespace {

/// An HPA adopts a rollout's surge pods as long as they lie within its dead band. Only a rise beyond
/// that is somebody's intent.
bool beyond_dead_band(Replicas count, Replicas standing) {
  return std::int64_t{count} * 9 > std::int64_t{standing} * 10;
}

bool on_the_way(Replicas from, Replicas to, Replicas asked) {
  return to > from ? to <= asked : to >= asked;
}

}  // namespace

History::History(Replicas current, Instant now)
    : current_(current), standing_(current), applied_(current), moved_at_(now), complete_since_(now) {
  add_to_scale_up_window(current, now);
}

std::optional<CountChange> History::observe(Replicas current, Instant now, Instant moved_at, Author author) {
  const Replicas before = std::exchange(current_, current);
  const Replicas applied_before = applied_;
  const Direction direction = current > before ? Direction::up : Direction::down;
  // Another instance's decision, or a write that seemed to have failed.
  if (author == Author::trimtab && current != before && !on_the_way(before, current, standing_)) {
    supersede(current, now);
    add_to_scale_down_window(current, now);
  }
  const bool asked_for = current != before && was_asked_for(before, current);

  // As much of the move has been applied as `current` has gone along with, even if it went further.
  applied_ = std::clamp(current, std::min(applied_, standing_), std::max(applied_, standing_));
  if (asked_for) {
    // The way back from a drift passes counts that never stood.
    applied_ = direction == Direction::up ? std::max(applied_, current) : std::min(applied_, current);
  }
  // Waking from zero is free.
  if (applied_ != applied_before && applied_before != 0) {
    budget_spent_.push_back({moved_at, applied_ - applied_before});
  }
  if (current == before) {
    return std::nullopt;
  }
  if (!asked_for && author != Author::own_hpa && direction == Direction::up &&
      beyond_dead_band(current, standing_)) {
    standing_ = applied_ = current;
    add_to_scale_down_window(current, now);
  }
  return CountChange{direction, asked_for ? Cause::decision : Cause::drift};
}

bool History::was_asked_for(Replicas from, Replicas to) const {
  const auto on_the_way_to = [&](Replicas asked) { return on_the_way(from, to, asked); };
  return on_the_way_to(standing_) || std::ranges::any_of(superseded_, on_the_way_to, &Entry::count);
}

void History::advance(const Rule& rule, Instant now) {
  const auto forget_up_to = [](std::vector<Entry>& entries, Instant time) {
    entries.erase(entries.begin(),
                  std::ranges::find_if(entries, [&](const Entry& entry) { return entry.time > time; }));
  };
  complete_since_ = std::max(complete_since_, now - rule.scale_down.window);
  highest_needs_.forget_up_to(now - rule.scale_down.window);
  lowest_needs_.forget_up_to(now - rule.scale_up.window);
  forget_up_to(superseded_, now - rule.settle);
  forget_up_to(budget_spent_, now - std::max(rule.scale_up.limit.period, rule.scale_down.limit.period));
}

Replicas History::applied_at(Instant time) const {
  std::int64_t count = applied_;
  for (const Entry& move : budget_spent_) {
    count -= move.time > time ? move.count : 0;
  }
  return static_cast<Replicas>(std::clamp<std::int64_t>(count, 0, std::numeric_limits<Replicas>::max()));
}

void History::expire_move(Duration settle, Instant now) {
  if (standing_ != applied_ && now - moved_at_ >= settle) {
    superseded_.push_back({now, standing_});
    fail_move();
  }
}

void History::fail_move() {
  if (standing_ != applied_) {
    standing_ = applied_;
    highest_needs_.limit_to(applied_);
  }
}

void History::stand_at_current(Instant now) {
  supersede(current_, now);
  applied_ = current_;
}

void History::record_decision(Replicas desired, Instant now) {
  if (desired != standing_) {
    supersede(desired, now);
    moved_at_ = now;
  }
}

void History::supersede(Replicas standing, Instant now) {
  // Only a move that is still on its way can show late.
  if (standing_ != applied_) {
    superseded_.push_back({now, standing_});
  }
  standing_ = standing;
}

}  // namespace trimtab::rules
