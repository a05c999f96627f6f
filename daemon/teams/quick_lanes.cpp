#include "daemon/teams/quick_lanes.h"

#include <ranges>
#include <utility>

namespace trimtab::daemon {

QuickLanes::QuickLanes(net::EventLoop& loop, rules::Engine& engine, query::Client& client,
                       Evaluator::Callbacks callbacks, std::function<void(const TargetId&)> on_decided)
    : loop_(loop),
      engine_(engine),
      client_(client),
      callbacks_(std::move(callbacks)),
      on_decided_(std::move(on_decided)),
      tending_(loop) {
  callbacks_.on_end = [this] { tend_soon(); };
}

void QuickLanes::begin_cycle(Moment time, Duration interval) {
  time_ = time;
  interval_ = interval;
  waiting_.clear();
  lanes_.clear();
}

void QuickLanes::edit(const rules::RuleEdits& edits) {
  for (const rules::RuleId& rule : edits.removed) {
    withdraw(rule);
  }
  for (const rules::Rule& rule : edits.upserted) {
    withdraw(rule.id);
  }
  for (const rules::Rule& rule : edits.upserted) {
    waiting_[rule.name()->name_space].push_back(rule);
  }
  tend_soon();
}

void QuickLanes::withdraw(const rules::RuleId& rule) {
  for (Lane& lane : std::views::values(lanes_)) {
    lane.evaluator->withdraw(rule);
  }
  for (rules::Rules& waiting : std::views::values(waiting_)) {
    std::erase_if(waiting, [&](const rules::Rule& each) { return each.id == rule; });
  }
}

void QuickLanes::reconsider() {
  for (Lane& lane : std::views::values(lanes_)) {
    lane.evaluator->reconsider();
  }
}

std::size_t QuickLanes::under_way(const std::string& source) const {
  std::size_t count = 0;
  for (const Lane& lane : std::views::values(lanes_)) {
    count += lane.evaluator->under_way(source);
  }
  return count;
}

// Not at once: a lane that has ended is still in the middle of a call.
void QuickLanes::tend_soon() {
  if (!tending_.running()) {
    tending_.start(Duration::zero(), [this] { tend(); });
  }
}

void QuickLanes::tend() {
  std::erase_if(lanes_, [this](const auto& entry) {
    const Lane& lane = entry.second;
    if (!lane.evaluator->is_done()) {
      return false;
    }
    for (const rules::Rule& rule : lane.rules) {
      on_decided_(*rule.name());
    }
    return true;
  });
  for (auto next = waiting_.begin(); next != waiting_.end() && lanes_.size() < most_lanes;) {
    if (lanes_.contains(next->first)) {
      ++next;
    } else {
      auto taken = waiting_.extract(next++);
      start(taken.key(), std::move(taken.mapped()));
    }
  }
}

void QuickLanes::start(const std::string& name_space, rules::Rules edited) {
  auto evaluator = std::make_unique<Evaluator>(loop_, engine_, client_, Evaluator::Start::warm, callbacks_);
  evaluator->limit_to(edited);
  const Lane& lane = lanes_[name_space] = {std::move(edited), std::move(evaluator)};
  lane.evaluator->start_cycle(time_, interval_, Evaluator::Scope::edited);
}

}  // namespace trimtab::daemon
