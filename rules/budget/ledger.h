#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "core/window.h"
#include "rules/budget/room.h"
#include "rules/target/decision.h"

namespace trimtab::rules {

/// Who holds and who wants what of one budget. Its members are decided one by one as their answers come, so
/// what each holds is kept up to date at once, and what each is due is worked out when the cycle ends.
class Ledger {
 public:
  std::shared_ptr<const BudgetRoom> room_for(const TargetId& target, const BudgetUse& use) const;
  /// `claim` is absent if the member's count has never been read.
  void post(const Decision& decision, const BudgetUse& use, const std::optional<Claim>& claim);
  /// Returns whether it still has members.
  bool end_cycle(const std::function<bool(const TargetId&)>& is_member);

 private:
  struct Member {
    Accelerators each = one_accelerator;
    int priority = 0;
    /// With the demand of the last decision that rested on good data.
    Claim claim;
    std::optional<Replicas> allotted;
    bool is_unknown = false;

    Accelerators held() const { return claim.held * each; }
    Replicas reserved_replicas() const {
      return std::max(claim.held, claim.content_with.value_or(allotted.value_or(0)));
    }
    Accelerators reserved() const { return reserved_replicas() * each; }
  };

  void read_limit(const Decision& decision, const Budget& budget);
  void tally(const Member& member, int sign);
  void name_holders();

  std::map<TargetId, Member> members_;
  Accelerators held_ = 0;
  Accelerators reserved_ = 0;
  int unknown_ = 0;
  /// Until a cycle has ended, some members may not have been heard from.
  bool is_complete_ = false;
  /// It may be, until that is known.
  bool is_contended_ = true;
  std::optional<Accelerators> queried_;
  Accelerators limit_ = 0;
  /// A lower limit stops scale-ups at once, but takes replicas away only when it is more than one bad sample.
  HighWindow<Accelerators> recent_limits_;
  std::shared_ptr<const std::vector<Holder>> holders_ = std::make_shared<const std::vector<Holder>>();
};

}  // namespace trimtab::rules
