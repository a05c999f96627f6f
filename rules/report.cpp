#include "rules/report.h"

#include <algorithm>
#include <optional>

namespace trimtab::rules {
namespace {

std::optional<WebhookEvent::Kind> webhook_event(const Decision* before, const Decision& after) {
  if (after.policy->breaker.action != breaker::Action::webhook || after.policy->shadow) {
    return std::nullopt;
  }
  if (before == nullptr || !is_tripped(before->breaker)) {
    return is_tripped(after.breaker) ? std::optional(WebhookEvent::Kind::opened) : std::nullopt;
  }
  return is_tripped(after.breaker) ? WebhookEvent::Kind::open : WebhookEvent::Kind::closed;
}

bool is_news(const Decision* before, const Decision& after) {
  if (new_write_trouble(before, after) || new_annotation_problems(before, after) ||
      after.paused != (before != nullptr && before->paused) || new_pin(before, after) ||
      new_freeze(before, after)) {
    return true;
  }
  if (before == nullptr || !before->counts || !after.counts) {
    const breaker::State earlier = before == nullptr ? breaker::State::closed : before->breaker;
    return after.breaker != earlier || after.action() != Action::no_change;
  }
  return after.breaker != before->breaker ||
         (after.counts->current != before->counts->current && !after.is_pool()) ||
         after.unobtainable() != before->unobtainable() || after.counts->desired != before->counts->desired ||
         after.deferred() != before->deferred();
}

}  // namespace

void Report::add_cycle(Snapshot::Entry before, const Snapshot::Entry& after) {
  if (const auto kind = webhook_event(before.get(), *after)) {
    webhooks.push_back({*kind, after});
  }
  if (is_news(before.get(), *after)) {
    changes.push_back({std::move(before), after});
  }
}

void Report::add_revision(Snapshot::Entry before, const Snapshot::Entry& after) {
  revised = true;
  if (is_news(before.get(), *after)) {
    changes.push_back({std::move(before), after});
  }
}

bool new_write_trouble(const Decision* before, const Decision& after) {
  if (!after.write || !after.write->in_trouble()) {
    return false;
  }
  return before == nullptr || !before->write || before->write->state != after.write->state ||
         before->write->detail != after.write->detail;
}

bool new_annotation_problems(const Decision* before, const Decision& after) {
  return !after.annotation_problems().empty() &&
         (before == nullptr ||
          !std::ranges::equal(before->annotation_problems(), after.annotation_problems()));
}

bool new_pin(const Decision* before, const Decision& after) {
  return after.pin != (before != nullptr ? before->pin : std::nullopt);
}

bool new_freeze(const Decision* before, const Decision& after) {
  return after.frozen_until != (before != nullptr ? before->frozen_until : std::nullopt);
}

}  // namespace trimtab::rules
