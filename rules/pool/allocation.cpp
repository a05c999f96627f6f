#include "rules/pool/allocation.h"

#include <algorithm>

namespace trimtab::rules {
namespace {

class Allocation {
 public:
  Allocation(const Demand& demand, std::span<const Supply> supplies) : demand_(demand), supplies_(supplies) {
    for (const Supply& supply : supplies) {
      Offer& offer = offers_.emplace_back(supply.offer);
      offer.min = demand.held ? std::clamp(supply.last_desired, offer.min, offer.max) : offer.min;
      running_.push_back(supply.running);
    }
  }

  std::vector<Share> run() {
    const Mix goal = demand_.takes_the_cheapest ? cheapest_mix(demand_.needed.parts, offers_)
                                                : next_mix(demand_.needed.parts, offers_, running_);
    for (std::size_t index = 0; index < goal.size(); ++index) {
      shares_.push_back({.count = goal[index],
                         .goal = goal[index],
                         .current = supplies_[index].current,
                         .ready = supplies_[index].ready});
    }
    stand_in();
    keep_until_ready();
    keep_what_is_desired();
    return std::move(shares_);
  }

 private:
  // A variant that cannot deliver is still asked for its whole share, which is how its return is noticed.
  // That goes for one which stands in too.
  void stand_in() {
    std::vector<Offer> offers = offers_;
    for (std::size_t index = 0; index < offers.size(); ++index) {
      offers[index].min = shares_[index].goal;
    }
    while (limit_to_obtainable(offers)) {
      const Mix mix = next_mix(demand_.needed.parts, offers, running_);
      for (std::size_t index = 0; index < mix.size(); ++index) {
        raise(index, mix[index], Reason::standing_in);
      }
    }
  }

  /// Returns whether some variant has newly been found short.
  bool limit_to_obtainable(std::vector<Offer>& offers) {
    bool found = false;
    for (std::size_t index = 0; index < offers.size(); ++index) {
      const Supply& supply = supplies_[index];
      Share& share = shares_[index];
      const Replicas obtainable = supply.stuck ? supply.ready : supply.current;
      if ((supply.stuck || supply.refused) && share.unobtainable == 0 && share.count > obtainable) {
        share.unobtainable = share.count - obtainable;
        offers[index].min = offers[index].max = obtainable;
        found = true;
      }
    }
    return found;
  }

  void keep_what_is_desired() {
    std::vector<Offer> offers = offers_;
    for (std::size_t index = 0; index < offers.size(); ++index) {
      const Supply& supply = supplies_[index];
      offers[index].min = std::max(shares_[index].count, supply.lingers ? supply.running : 0);
      offers[index].max = std::max(offers[index].min, kept_at_most(index));
    }
    const Mix kept = cheapest_mix(demand_.desired.parts, offers);
    for (std::size_t index = 0; index < kept.size(); ++index) {
      if (kept[index] > offers[index].min) {
        raise(index, kept[index], std::nullopt);
      }
    }
  }

  void keep_until_ready() {
    std::vector<Offer> ready = offers_;
    for (std::size_t index = 0; index < ready.size(); ++index) {
      const Replicas serving = supplies_[index].unproven ? 0 : supplies_[index].ready;
      ready[index].min = std::min(shares_[index].count, serving);
      ready[index].max = std::max(ready[index].min, std::min(kept_at_most(index), serving));
    }
    const Mix kept = cheapest_mix(demand_.needed.parts, ready);
    const bool is_short = capacity_of(kept, ready) < demand_.needed.parts;
    const auto awaited = std::ranges::count_if(shares_, is_awaited);
    for (std::size_t index = 0; index < kept.size(); ++index) {
      // While capacity is short, replicas that are starting are not given up for others that may never.
      const bool keeps_all =
          is_short && !supplies_[index].stuck && awaited > (is_awaited(shares_[index]) ? 1 : 0);
      raise(index, keeps_all ? kept_at_most(index) : kept[index], Reason::awaiting_ready);
    }
  }

  static bool is_awaited(const Share& share) { return share.count > share.ready; }

  Replicas kept_at_most(std::size_t index) const {
    return std::min(supplies_[index].last_desired, offers_[index].max);
  }

  void raise(std::size_t index, Replicas count, std::optional<Reason> reason) {
    if (Share& share = shares_[index]; count > share.count) {
      share.count = count;
      share.reason = reason;
    }
  }

  Demand demand_;
  std::span<const Supply> supplies_;
  std::vector<Offer> offers_;
  Mix running_;
  std::vector<Share> shares_;
};

}  // namespace

std::vector<Share> allocate(const Demand& demand, std::span<const Supply> supplies) {
  return Allocation(demand, supplies).run();
}

}  // namespace trimtab::rules
