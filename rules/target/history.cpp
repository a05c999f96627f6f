#include "rules/target/history.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace trimtab::rules {
namespace {

/// An HPA adopts a rollout's surge pods as long as they lie within its dead band. Only a scale-up beyond
/// that is somebody's intent.
bool beyond_dead_band(Replicas count, Replicas desired) {
  return std::int64_t{count} * 9 > std::int64_t{desired} * 10;
}

bool on_the_way(Replicas from, Replicas to, Replicas asked) {
  return to > from ? to <= asked : to >= asked;
}

}  // namespace

History::History(Replicas current, Instant now)
    : current_(current), last_desired_(current), confirmed_(current), moved_at_(now), complete_since_(now) {
  add_to_scale_up_window(current, now);
}

std::optional<CountChange> History::observe(Replicas current, Instant now, Instant moved_at, Author author) {
  const Replicas before = std::exchange(current_, current);
  const Replicas confirmed_before = confirmed_;
  const Direction direction = current > before ? Direction::up : Direction::down;
  // Another instance's decision, or a write that seemed to have failed.
  if (author == Author::trimtab && current != before && !on_the_way(before, current, last_desired_)) {
    supersede(current, now);
    add_to_scale_down_window(current, now);
  }
  const bool asked_for = current != before && was_asked_for(before, current);

  // As much of the move has been applied as `current` has gone along with, even if it went further.
  confirmed_ = std::clamp(current, std::min(confirmed_, last_desired_), std::max(confirmed_, last_desired_));
  if (asked_for) {
    // The way back from a drift passes counts that were never desired.
    confirmed_ = direction == Direction::up ? std::max(confirmed_, current) : std::min(confirmed_, current);
  }
  // Waking from zero is free.
  if (confirmed_ != confirmed_before && confirmed_before != 0) {
    applied_moves_.push_back({moved_at, confirmed_ - confirmed_before});
  }
  if (current == before) {
    return std::nullopt;
  }
  if (!asked_for && author != Author::own_hpa && direction == Direction::up &&
      beyond_dead_band(current, last_desired_)) {
    last_desired_ = confirmed_ = current;
    add_to_scale_down_window(current, now);
  }
  if (asked_for && direction == Direction::down) {
    left_behind_.push_back({now, before});
  }
  return CountChange{direction, asked_for ? Cause::decision : Cause::drift};
}

void History::observe_beside(Replicas real, Instant moved_at) {
  current_ = real;
  if (confirmed_ != last_desired_ && confirmed_ != 0) {
    applied_moves_.push_back({moved_at, last_desired_ - confirmed_});
  }
  confirmed_ = last_desired_;
}

void History::take_over(Replicas real, Instant now) {
  current_ = last_desired_ = confirmed_ = real;
  superseded_.clear();
  applied_moves_.clear();
  add_to_scale_down_window(real, now);
}

bool History::is_echo(Replicas count, Instant since) const {
  return count > std::max(current_, last_desired_) &&
         std::ranges::any_of(left_behind_,
                             [&](const Entry& entry) { return entry.count == count && entry.time >= since; });
}

bool History::was_asked_for(Replicas from, Replicas to) const {
  const auto on_the_way_to = [&](Replicas asked) { return on_the_way(from, to, asked); };
  return on_the_way_to(last_desired_) || std::ranges::any_of(superseded_, on_the_way_to, &Entry::count);
}

void History::advance(const ScalingPolicy& policy, Instant now) {
  const auto forget_up_to = [](std::vector<Entry>& entries, Instant time) {
    entries.erase(entries.begin(),
                  std::ranges::find_if(entries, [&](const Entry& entry) { return entry.time > time; }));
    if (entries.empty()) {
      entries = std::vector<Entry>();
    }
  };
  complete_since_ = std::max(complete_since_, now - policy.scale_down.window);
  scale_down_window_.forget_up_to(now - policy.scale_down.window);
  scale_up_window_.forget_up_to(now - policy.scale_up.window);
  forget_up_to(superseded_, now - policy.settle);
  forget_up_to(left_behind_, now - longest_echo - (2 * policy.interval));
  forget_up_to(applied_moves_, now - std::max(policy.scale_up.limit.longest_period(),
                                              policy.scale_down.limit.longest_period()));
}

Replicas History::confirmed_at(Instant time) const {
  std::int64_t count = confirmed_;
  for (const Entry& move : applied_moves_) {
    count -= move.time > time ? move.count : 0;
  }
  return static_cast<Replicas>(std::clamp<std::int64_t>(count, 0, std::numeric_limits<Replicas>::max()));
}

void History::expire_move(Duration settle, Instant now) {
  if (last_desired_ != confirmed_ && now - moved_at_ >= settle) {
    superseded_.push_back({now, last_desired_});
    fail_move();
  }
}

void History::fail_move() {
  if (last_desired_ != confirmed_) {
    last_desired_ = confirmed_;
    scale_down_window_.limit_to(confirmed_);
  }
}

void History::accept_current(Instant now) {
  supersede(current_, now);
  confirmed_ = current_;
}

void History::add_past(const History& past) {
  const auto own_begin = std::ranges::find_if(
      past.applied_moves_, [&](const Entry& move) { return move.time >= complete_since_; });
  applied_moves_.insert(applied_moves_.begin(), past.applied_moves_.begin(), own_begin);
  scale_down_window_.merge(past.scale_down_window_);
  complete_since_ = std::min(complete_since_, past.complete_since_);
}

void History::record_decision(Replicas desired, Instant now) {
  if (desired != last_desired_) {
    supersede(desired, now);
    moved_at_ = now;
  }
}

void History::supersede(Replicas desired, Instant now) {
  // Only a move that is still on its way can show late.
  if (last_desired_ != confirmed_) {
    superseded_.push_back({now, last_desired_});
  }
  last_desired_ = desired;
}

}  // namespace trimtab::rules
