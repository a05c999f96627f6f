#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "rules/answer.h"
#include "rules/policy/rule.h"

namespace trimtab::rules {

/// Changes a measurement to what it would have been for a simulated workload.
using Amend = std::function<void(const Query& query, const TargetId& target, breaker::Measurement& measured)>;

/// What all the targets of one rule have in common in one cycle.
class Inputs {
 public:
  /// `watched` has to outlive it, and is read only for a rule that watches.
  Inputs(std::shared_ptr<const Rule> rule, const Answers& answers, Moment now, const WorkloadCache& watched,
         Amend amend = {});

  const std::shared_ptr<const Rule>& rule() const { return rule_; }
  Moment now() const { return now_; }
  BoundsOverride scheduled_bounds() const { return scheduled_bounds_; }
  const WorkloadCache& watched() const { return *watched_; }

  /// Why it cannot be told which targets a fleet has, if it cannot.
  const std::optional<Fault>& census_failure() const;
  /// The targets that a fleet has in this cycle, in order.
  std::vector<TargetId> census() const;
  std::size_t census_size() const;
  bool in_census(const TargetId& target) const;

  const Answer& answer(const Query& query) const;
  /// The values of the target's series in the result of a query for Prometheus.
  std::span<const double> values(const Query& query, const TargetId& target) const;

  /// Judges what a query says about a target, its age included.
  breaker::Measurement measure(const Query& query, const TargetId& target, bool per_pod = false) const;
  /// The same, but never amended.
  breaker::Measurement judge(const Query& query, const TargetId& target, bool per_pod = false) const;
  /// The same for a query whose reading is a label.
  tl::expected<std::string, Fault> text(const Query& query, const TargetId& target) const;

 private:
  /// What stands for a target under a join on its workload's labels.
  tl::expected<TargetId, Fault> joined_key(const Join& each, const TargetId& target) const;
  /// Why the query as a whole says nothing about the target, if it does not.
  std::optional<Fault> failure(const Query& query, const TargetId& target) const;
  Verdict read_past(Fact fact, const TargetId& target) const;

  std::shared_ptr<const Rule> rule_;
  Moment now_;
  const WorkloadCache* watched_;
  BoundsOverride scheduled_bounds_;
  Amend amend_;
  std::vector<std::pair<const Query*, const Answer*>> answers_;
};

/// Judges the `timestamps` that the answer `times` has for a value of `query`.
std::optional<Fault> judge_freshness(const Query& query, bool has_series, const Answer& times,
                                     std::span<const double> timestamps, WallTime now);

}  // namespace trimtab::rules
