#include "rules/write/write_planner.h"

#include <algorithm>
#include <utility>

#include "core/names.h"

namespace trimtab::rules {
namespace {

/// The API server names a manager after its program, and k3s has the controllers in its own.
bool is_controller_manager(std::string_view manager) {
  return manager == "kube-controller-manager" || manager == "k3s";
}

bool follows(const Autoscaler& hpa, const Readings& readings) {
  const ScalingPolicy& policy = *readings.policy;
  if (hpa.follows && hpa.metric == desired_metric) {
    return hpa.follows->matches(policy.labels_of(readings.target));
  }
  const auto is_its_metric = [&](const std::string& prefix) {
    return hpa.metric == prefix + std::string(desired_suffix);
  };
  return hpa.follows && std::ranges::any_of(policy.compat, is_its_metric) &&
         hpa.follows->matches(policy.compat_labels_of(readings.target, true));
}

const Autoscaler* other_hpa(const Readings& readings) {
  const std::vector<Autoscaler>& all = readings.workload->autoscalers;
  const auto found =
      std::ranges::find_if(all, [&](const Autoscaler& hpa) { return !follows(hpa, readings); });
  return found == all.end() ? nullptr : &*found;
}

/// An HPA undoes a count outside its bounds, except zero.
Replicas goal_of(const Decision& decision) {
  const Autoscaler* hpa = own_hpa(decision);
  const Replicas desired = decision.counts->desired;
  return hpa == nullptr || desired == 0 ? desired : std::min(std::max(desired, hpa->min), hpa->max);
}

/// Under these the count is what was decided earlier, which is no ground for removing what runs now.
bool holds(const Decision& decision) {
  return decision.reason() == Reason::breaker_hold || decision.reason() == Reason::recovery_hold ||
         decision.reason() == Reason::skipped || decision.deferred() ||
         (decision.frozen_until && !decision.pin);
}

/// It doubles with each failure, up to 16 cycles or a minute.
int cycles_to_back_off(int failures, Duration interval) {
  const Duration::rep most = std::clamp<Duration::rep>(std::chrono::minutes(1) / interval, 1, 16);
  return static_cast<int>(std::min<Duration::rep>(1 << std::min(failures - 1, 4), most));
}

}  // namespace

const Autoscaler* own_hpa(const Readings& readings) {
  const bool has_one =
      readings.workload && !readings.workload->autoscalers.empty() && other_hpa(readings) == nullptr;
  return has_one ? &readings.workload->autoscalers.front() : nullptr;
}

Author WritePlanner::author_of(const Readings& readings, const Counts& before) const {
  if (!readings.workload || !readings.policy->write || !readings.workload->replicas) {
    return Author::other;
  }
  const std::string& manager = readings.workload->manager;
  const Replicas count = *readings.workload->replicas;
  const bool beside_hpa = own_hpa(readings) != nullptr;
  if (beside_hpa && is_controller_manager(manager)) {
    return Author::own_hpa;
  }
  // Kubernetes may name nobody for a change through /scale.
  if (last_order_ == std::pair(before.current, count) && (manager == field_manager || manager.empty())) {
    return Author::trimtab;
  }
  // To a leader, any other write under this name is by a Trimtab with another Lease.
  const bool may_be_the_leaders =
      manager == field_manager || (manager.empty() && !beside_hpa && count >= before.recommended);
  return role_ != Leadership::Role::leader && may_be_the_leaders ? Author::trimtab : Author::other;
}

void WritePlanner::observe(const Decision& decision, const Counts& before, Instant now) {
  const Author author = author_of(decision, before);
  const Replicas count = decision.counts->current;
  // Where nobody is named, a scale-up too small to be a manual one is the HPA's.
  const bool small_scale_up = count > before.current && count > decision.counts->desired;
  const bool by_hpa =
      author == Author::own_hpa || (author == Author::other && small_scale_up &&
                                    decision.workload->manager.empty() && own_hpa(decision) != nullptr);
  left_to_hpa_at_ = by_hpa ? std::optional(before.desired) : std::nullopt;
  drifted_ = author == Author::other && !by_hpa;
  last_order_.reset();
  const auto written_at =
      std::exchange(written_at_, author == Author::trimtab ? std::optional(now) : std::nullopt);
  if (drifted_ && written_at && now - *written_at < contest_period) {
    overwrites_.push_back({now, decision.workload->manager});
    ++status_.overwritten;
  }
}

void WritePlanner::begin_cycle() {
  basis_.reset();
  counted_ = false;
  cycles_since_failure_ += has_failed() ? 1 : 0;
}

std::optional<Replicas> WritePlanner::plan(const Decision& decision, const Surroundings& surroundings) {
  role_ = surroundings.leadership.role;
  std::erase_if(overwrites_,
                [&](const Overwrite& entry) { return surroundings.now - entry.time >= contest_period; });
  if (!decision.counts || !decision.current.verdict) {
    set({WriteState::unknown, "the count cannot be read"}, decision.counts.value_or(Counts{}));
    return std::nullopt;
  }
  const Replicas goal = goal_of(decision);
  auto finding = reason_not_needed(decision, goal);
  if (!finding) {
    finding = reason_blocked(decision, surroundings);
  }
  if (finding) {
    set(std::move(*finding), *decision.counts);
    return std::nullopt;
  }
  if (status_.state != WriteState::failed) {
    status_.state = WriteState::writing;
    status_.detail.clear();
  }
  const bool backs_off =
      failures_ > 1 && cycles_since_failure_ < cycles_to_back_off(failures_, decision.policy->interval);
  if (under_way_ || basis_ == decision.workload || backs_off) {
    return std::nullopt;
  }
  under_way_ = true;
  basis_ = decision.workload;
  last_order_ = {decision.counts->current, goal};
  insisted_on_ = left_to_hpa_at_ == decision.counts->desired ? left_to_hpa_at_ : std::nullopt;
  return goal;
}

std::optional<WritePlanner::Finding> WritePlanner::reason_not_needed(const Decision& decision,
                                                                     Replicas goal) const {
  const Counts& counts = *decision.counts;
  if (decision.paused || decision.reason() == Reason::parked) {
    return Finding{decision.paused ? WriteState::paused : WriteState::parked};
  }
  if (const Autoscaler* hpa = other_hpa(decision)) {
    return Finding{WriteState::other_hpa, hpa->name};
  }
  if (counts.desired == counts.current) {
    return Finding{WriteState::in_sync};
  }
  // It is for Trimtab alone to reach and leave zero. And an HPA that has gone by pods which were coming or
  // going stays where that left it, so the count is written once more when they have settled.
  const bool has_settled = decision.workload->ready == counts.current && !decision.workload->rolling_out;
  const bool hpa_can_follow =
      goal != 0 && counts.current != 0 && (!has_settled || insisted_on_ == counts.desired);
  if (const Autoscaler* hpa = own_hpa(decision);
      hpa != nullptr && (goal == counts.current || (hpa_can_follow && left_to_hpa_at_ == counts.desired))) {
    return Finding{WriteState::own_hpa, hpa->name};
  }
  if (goal < counts.current && holds(decision)) {
    return Finding{WriteState::held};
  }
  return std::nullopt;
}

std::optional<WritePlanner::Finding> WritePlanner::reason_blocked(const Decision& decision,
                                                                  const Surroundings& surroundings) const {
  const auto& [role, detail, is_awaited] = surroundings.leadership;
  if (role != Leadership::Role::leader) {
    return Finding{role == Leadership::Role::standby ? WriteState::standby : WriteState::no_lease, detail};
  }
  if (const auto& lost = surroundings.workloads.autoscalers_lost) {
    return Finding{WriteState::unknown, lost->detail};
  }
  // The minimum of a state that is about to be read would wake every version that has been retired.
  if (const auto& lost = surroundings.workloads.states_lost; lost && lost->kind == FaultKind::unreachable &&
                                                             !decision.state &&
                                                             decision.reason() == Reason::min_replicas) {
    return Finding{WriteState::unknown, lost->detail};
  }
  const std::string& manager = decision.workload->manager;
  if (drifted_ && std::cmp_greater_equal(std::ranges::count(overwrites_, manager, &Overwrite::manager),
                                         most_overwritten)) {
    return Finding{WriteState::contested, manager};
  }
  return std::nullopt;
}

void WritePlanner::set(Finding finding, const Counts& counts) {
  basis_.reset();
  failures_ = 0;
  status_.state = finding.state;
  status_.detail = std::move(finding.detail);
  if (counts.desired != counts.current && !std::exchange(counted_, true)) {
    ++status_.withheld.at(static_cast<std::size_t>(finding.state));
  }
}

void WritePlanner::end(const WriteResult& result) {
  under_way_ = false;
  status_.conflicts += result.conflicts;
  if (result.outcome == WriteResult::Outcome::written) {
    ++status_.written;
    failures_ = 0;
    status_.state = WriteState::writing;
    return;
  }
  if (result.outcome == WriteResult::Outcome::failed) {
    failures_ = result.is_costly ? failures_ + 1 : 0;
    cycles_since_failure_ = 0;
  }
  if (result.outcome != WriteResult::Outcome::overtaken) {
    ++status_.errors.at(static_cast<std::size_t>(result.error));
    status_.state = WriteState::failed;
    status_.detail = result.message;
  }
}

bool WritePlanner::blocked() const {
  const WriteState state = status_.state;
  return (state == WriteState::failed && !under_way_) || state == WriteState::no_lease ||
         state == WriteState::unknown || state == WriteState::contested;
}

}  // namespace trimtab::rules
