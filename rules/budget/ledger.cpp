#include "rules/budget/ledger.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>
#include <vector>

#include "rules/budget/allotment.h"

namespace trimtab::rules {
namespace {

constexpr std::size_t most_holders_named = 4;
constexpr int cycles_of_a_sample = 4;

}  // namespace

std::shared_ptr<const BudgetRoom> Ledger::room_for(const TargetId& target, const BudgetUse& use) const {
  const auto found = members_.find(target);
  static const Member newcomer;
  const Member& own = found != members_.end() ? found->second : newcomer;
  const Accelerators limit = std::min(use.budget.max, queried_.value_or(use.budget.max));
  const bool is_known = is_complete_ && unknown_ == (own.is_unknown ? 1 : 0);
  return std::make_shared<const BudgetRoom>(
      BudgetRoom{.budget = use.budget.name,
                 .each = use.each,
                 .priority = use.priority,
                 .limit = limit,
                 .allotted = own.allotted,
                 .reserved = own.reserved_replicas(),
                 .granted = own.claim.granted,
                 .unreserved = recent_limits_.extreme().value_or(limit) - (reserved_ - own.reserved()),
                 .unheld = is_known ? limit - (held_ - own.held()) : 0,
                 .is_complete = is_known,
                 .is_contended = is_contended_,
                 .holders = holders_});
}

void Ledger::read_limit(const Decision& decision, const Budget& budget) {
  if (!budget.max_from) {
    queried_.reset();
    recent_limits_ = {};
  } else if (const auto value = decision.value_of(fact::budget_max_from)) {
    queried_ = std::llround(std::min(*value, in_accelerators(budget.max)) * one_accelerator);
  }
  limit_ = std::min(budget.max, queried_.value_or(budget.max));
  recent_limits_.limit_to(budget.max);
  if (budget.max_from && !decision.value_of(fact::budget_max_from)) {
    return;
  }
  const Duration sample =
      budget.max_from ? budget.max_from->scrape_interval.value_or(Duration::zero()) : Duration::zero();
  recent_limits_.forget_up_to(decision.time.steady -
                              std::max(sample, cycles_of_a_sample * decision.policy->interval) - Duration(1));
  recent_limits_.record(decision.time.steady, limit_);
}

void Ledger::tally(const Member& member, int sign) {
  held_ += sign * member.held();
  reserved_ += sign * member.reserved();
  unknown_ += member.is_unknown ? sign : 0;
}

void Ledger::post(const Decision& decision, const BudgetUse& use, const std::optional<Claim>& claim) {
  read_limit(decision, use.budget);
  Member& member = members_[decision.target];
  tally(member, -1);
  const Replicas last_wanted = member.allotted ? member.claim.wanted : claim.value_or(Claim()).granted;
  member.each = use.each;
  member.priority = use.priority;
  // A workload that does not exist holds nothing.
  member.is_unknown =
      !claim && (decision.current.verdict || decision.current.verdict.error().kind != FaultKind::empty);
  member.claim = claim.value_or(Claim());
  if (member.claim.is_doubted) {
    member.claim.wanted = last_wanted;
  }
  member.allotted = claim ? member.allotted : std::nullopt;
  tally(member, 1);
}

void Ledger::name_holders() {
  std::vector<Holder> holders;
  for (const auto& [target, member] : members_) {
    if (member.allotted > 0) {
      holders.push_back(
          {target, member.priority, *member.allotted * member.each, *member.allotted <= member.claim.min});
    }
  }
  std::ranges::stable_sort(holders, std::greater(),
                           [](const Holder& holder) { return std::pair(holder.priority, holder.allotted); });
  holders.resize(std::min(holders.size(), most_holders_named));
  holders_ = std::make_shared<const std::vector<Holder>>(std::move(holders));
}

bool Ledger::end_cycle(const std::function<bool(const TargetId&)>& is_member) {
  std::erase_if(members_, [&](const auto& entry) { return !is_member(entry.first); });
  std::vector<Bid> bids;
  bids.reserve(members_.size());
  for (const Member& member : std::views::values(members_)) {
    bids.push_back(
        {member.each, member.priority, member.claim.min, member.claim.wanted, member.claim.granted});
  }
  const std::vector<Replicas> counts = allot(recent_limits_.extreme().value_or(limit_), bids);
  held_ = reserved_ = unknown_ = 0;
  is_contended_ = false;
  for (auto count = counts.begin(); Member & member : std::views::values(members_)) {
    member.allotted = *count++;
    is_contended_ = is_contended_ || member.allotted < member.claim.wanted;
    tally(member, 1);
  }
  is_complete_ = true;
  name_holders();
  return !members_.empty();
}

}  // namespace trimtab::rules
