#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "rules/answer.h"
#include "rules/rule.h"

namespace trimtab::rules {

/// Changes a measurement to what it would have been for a simulated workload.
using Amend = std::function<void(const Query& query, const TargetId& target, breaker::Measurement& measured)>;

/// What all the targets of one rule have in common in one cycle.
class Inputs {
 public:
  Inputs(std::shared_ptr<const Rule> rule, const Answers& answers, Moment now, Amend amend = {});

  const std::shared_ptr<const Rule>& rule() const { return rule_; }
  Moment now() const { return now_; }
  Bounds scheduled_bounds() const { return scheduled_bounds_; }
  const Answer& answer(const Query& query) const;

  /// Judges what a query says about a target, its age included.
  breaker::Measurement measure(const Query& query, const TargetId& target, bool per_pod = false) const;
  /// The same for a query whose reading is a label.
  tl::expected<std::string, breaker::Fault> text(const Query& query, const TargetId& target) const;

 private:
  breaker::Measurement judge(const Query& query, const TargetId& target, bool per_pod) const;
  std::optional<breaker::Fault> check_freshness(const Query& query, const TargetId& target) const;

  std::shared_ptr<const Rule> rule_;
  Moment now_;
  Bounds scheduled_bounds_;
  Amend amend_;
  std::vector<std::pair<const Query*, const Answer*>> answers_;
};

/// Judges the `timestamps` that the answer `times` has for a value of `query`.
std::optional<breaker::Fault> judge_freshness(const Query& query, bool has_series, const Answer& times,
                                              std::span<const double> timestamps, WallTime now);

}  // namespace trimtab::rules
