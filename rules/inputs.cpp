#include "rules/inputs.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "core/text.h"

namespace trimtab::rules {
namespace {

using breaker::FaultKind;

/// Of a set of series that are 1 for the present state and 0 for the others, the first counts. A lone state
/// counts whatever its value: it may be a label of a backlog of 0.
tl::expected<std::string, breaker::Fault> choose_text(std::span<const Answer::Text> texts,
                                                      const std::string& label) {
  std::set<std::string> all;
  std::set<std::string> marked;
  for (const auto& [text, value] : texts) {
    if (std::isnan(value)) {
      return breaker::fault(FaultKind::nan, fmt::format("the value for {} is NaN", quote(text)));
    }
    all.insert(text);
    if (value != 0) {
      marked.insert(text);
    }
  }
  if (all.empty()) {
    return breaker::fault(FaultKind::empty,
                          "the result has no series for this target with the label " + quote(label));
  }
  if (all.size() > 1 && marked.size() != 1) {
    return breaker::fault(FaultKind::ambiguous, fmt::format("the result has {} values of {} for this target",
                                                            all.size(), quote(label)));
  }
  return *(all.size() == 1 ? all : marked).begin();
}

}  // namespace

Inputs::Inputs(std::shared_ptr<const Rule> rule, const Answers& answers, Moment now, Amend amend)
    : rule_(std::move(rule)),
      now_(now),
      scheduled_bounds_(rule_->limits.scheduled(now.wall)),
      amend_(std::move(amend)) {
  const Needs needs = rule_->needs();
  answers_.reserve(needs.required.size() + needs.standby.size());
  for (const auto* queries : {&needs.required, &needs.standby}) {
    for (const Query* query : *queries) {
      answers_.emplace_back(query, &answers(*query));
    }
  }
}

const Answer& Inputs::answer(const Query& query) const {
  return *std::ranges::find(answers_, &query, &decltype(answers_)::value_type::first)->second;
}

breaker::Measurement Inputs::measure(const Query& query, const TargetId& target, bool per_pod) const {
  breaker::Measurement measured = judge(query, target, per_pod);
  if (amend_) {
    amend_(query, target, measured);
  }
  return measured;
}

breaker::Measurement Inputs::judge(const Query& query, const TargetId& target, bool per_pod) const {
  const Answer& answered = answer(query);
  if (const auto& failure = answered.failure()) {
    return {tl::unexpected(*failure)};
  }
  // Age comes first: an old NaN is no sign of idleness, and neither is a series that stopped long ago.
  if (auto fault = check_freshness(query, target)) {
    return {tl::unexpected(std::move(*fault))};
  }
  const std::span<const double> values = answered.values_for(target);
  return per_pod ? breaker::judge_pods(values, query.screen)
                 : breaker::Measurement{breaker::judge(values, query.screen)};
}

tl::expected<std::string, breaker::Fault> Inputs::text(const Query& query, const TargetId& target) const {
  const Answer& answered = answer(query);
  if (auto fault = answered.failure() ? answered.failure() : check_freshness(query, target)) {
    return tl::unexpected(std::move(*fault));
  }
  return choose_text(answered.texts_for(target), query.view.text_label.value_or(""));
}

std::optional<breaker::Fault> Inputs::check_freshness(const Query& query, const TargetId& target) const {
  if (!query.timestamp) {
    return std::nullopt;
  }
  const Answer& times = answer(*query.timestamp);
  return judge_freshness(query, !answer(query).values_for(target).empty(), times, times.values_for(target),
                         now_.wall);
}

std::optional<breaker::Fault> judge_freshness(const Query& query, bool has_series, const Answer& times,
                                              std::span<const double> timestamps, WallTime now) {
  if (const auto& failure = times.failure()) {
    return breaker::Fault{failure->kind, "`timestamp`: " + failure->detail};
  }
  return has_series || !timestamps.empty() ? breaker::judge_age(timestamps, query.max_age, now)
                                           : std::nullopt;
}

}  // namespace trimtab::rules
