#include "rules/pool/mix.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace trimtab::rules {
namespace {

constexpr double least_saving = 0.1;
/// Costs that differ by less than this share are equal.
constexpr double cost_slack = 1e-10;

/// In states looked at. Only a large pool comes near it, whose offers have fine sizes and all but the same
/// price.
constexpr std::size_t most_work = 100'000;

double price(const Offer& offer) {
  return offer.cost / static_cast<double>(offer.size);
}

std::int64_t divide_up(std::int64_t amount, std::int64_t size) {
  return amount <= 0 ? 0 : (amount + size - 1) / std::max<std::int64_t>(size, 1);
}

/// An exact search around the greedy mix. That takes offers by their price for a unit up to the one, the
/// margin, at which the demand is met. Every other mix costs what the greedy one would if replicas could be
/// cut, plus the margin's price for its surplus, plus a regret for each replica by which it differs. So only
/// differences whose regret is below the present excess can win, and few are.
class Search {
 public:
  Search(std::int64_t demand, std::span<const Offer> offers, const Mix& greedy, std::size_t margin)
      : offers_(offers),
        mix_(greedy),
        margin_(margin),
        price_(price(offers[margin])),
        slack_(cost_slack * cost_of(greedy, offers)) {
    consider(states_.emplace_back(
        State{demand - capacity_of(greedy, offers) + (greedy[margin] * offers[margin].size)}));
  }

  Mix run() {
    const std::vector<Step> all = steps();
    for (const Step& step : all) {
      (step.change > 0 ? can_add_ : can_remove_) += std::abs(step.change) * offers_[step.offer].size;
    }
    std::size_t work = 0;
    for (auto step = all.begin(); step != all.end() && excess_ > slack_ && work < most_work; ++step) {
      work += states_.size();
      take(*step);
    }
    for (std::size_t link = best_.trail; link != 0; link = trails_[link].earlier) {
      mix_[trails_[link].step->offer] += trails_[link].step->change;
    }
    mix_[margin_] = static_cast<Replicas>(margin_count(best_));
    return mix_;
  }

 private:
  struct State {
    /// What is left for the margin to carry.
    std::int64_t lacking;
    double regret = 0;
    /// The last of the steps that lead to it.
    std::size_t trail = 0;
  };
  struct Step {
    std::size_t offer;
    Replicas change;
    double regret;
  };
  struct Link {
    const Step* step;
    std::size_t earlier;
  };

  /// Steps of 1, 2, 4 and so on add up to any difference. The small go first, since they bring the excess
  /// down soonest.
  std::vector<Step> steps() const {
    // Among more differences than this, some that were added would make up for some that were removed.
    const std::int64_t farthest = 2 * std::ranges::max(offers_, {}, &Offer::size).size;
    std::vector<Step> all;
    for (std::size_t index = 0; index < offers_.size(); ++index) {
      const Offer& offer = offers_[index];
      const Replicas sign = mix_[index] == offer.min ? 1 : -1;
      const double regret = std::abs(offer.cost - (price_ * static_cast<double>(offer.size)));
      auto left = static_cast<Replicas>(
          index == margin_ ? 0 : std::min<std::int64_t>(offer.max - offer.min, farthest));
      for (Replicas size = 1; left > 0; size *= 2) {
        const Replicas taken = std::min(size, left);
        all.push_back({index, sign * taken, regret * taken});
        left -= taken;
      }
    }
    std::ranges::stable_sort(all, {}, [](const Step& step) { return std::abs(step.change); });
    return all;
  }

  std::int64_t margin_count(const State& state) const {
    return std::max<std::int64_t>(divide_up(state.lacking, offers_[margin_].size), offers_[margin_].min);
  }

  void consider(const State& state) {
    const Offer& margin = offers_[margin_];
    const std::int64_t count = margin_count(state);
    const double excess =
        state.regret + (price_ * static_cast<double>((count * margin.size) - state.lacking));
    if (count <= margin.max && excess < excess_ - slack_) {
      excess_ = excess;
      best_ = state;
    }
  }

  void take(const Step& step) {
    (step.change > 0 ? can_add_ : can_remove_) -= std::abs(step.change) * offers_[step.offer].size;
    moved_.clear();
    for (const State& state : states_) {
      if (state.regret + step.regret < excess_ - slack_) {
        State& next = moved_.emplace_back(state);
        next.lacking -= step.change * offers_[step.offer].size;
        next.regret += step.regret;
        next.trail = trails_.size();
        trails_.push_back({&step, state.trail});
        consider(next);
      }
    }
    if (!moved_.empty()) {
      merged_.clear();
      std::ranges::merge(states_, moved_, std::back_inserter(merged_), {}, &State::lacking, &State::lacking);
      keep_useful();
    }
  }

  bool can_win(const State& state) const {
    const Offer& margin = offers_[margin_];
    const std::int64_t surplus =
        std::max<std::int64_t>((margin.min * margin.size) - state.lacking - can_remove_, 0);
    return state.lacking - can_add_ <= margin.max * margin.size &&
           state.regret + (price_ * static_cast<double>(surplus)) < excess_ - slack_;
  }

  /// A state is of no use if another carries as much for no more.
  void keep_useful() {
    states_.clear();
    double lowest_cost = INFINITY;
    for (const State& state : merged_) {
      const double cost = state.regret - (price_ * static_cast<double>(state.lacking));
      if (can_win(state) && cost < lowest_cost - slack_) {
        lowest_cost = cost;
        if (!states_.empty() && states_.back().lacking == state.lacking) {
          states_.pop_back();
        }
        states_.push_back(state);
      }
    }
  }

  std::span<const Offer> offers_;
  Mix mix_;
  std::size_t margin_;
  double price_;
  double slack_;
  /// The capacity of the steps that are left.
  std::int64_t can_add_ = 0;
  std::int64_t can_remove_ = 0;
  /// By `lacking`.
  std::vector<State> states_;
  std::vector<State> moved_;
  std::vector<State> merged_;
  /// Of the best mix so far, over that of replicas which could be cut.
  double excess_ = INFINITY;
  State best_{};
  /// The first stands for none.
  std::vector<Link> trails_ = std::vector<Link>(1);
};

}  // namespace

std::int64_t capacity_of(const Mix& mix, std::span<const Offer> offers) {
  return std::transform_reduce(mix.begin(), mix.end(), offers.begin(), std::int64_t{0}, std::plus(),
                               [](Replicas count, const Offer& offer) { return count * offer.size; });
}

double cost_of(const Mix& mix, std::span<const Offer> offers) {
  return std::transform_reduce(mix.begin(), mix.end(), offers.begin(), 0.0, std::plus(),
                               [](Replicas count, const Offer& offer) { return count * offer.cost; });
}

Mix cheapest_mix(std::int64_t demand, std::span<const Offer> offers) {
  Mix mix;
  std::vector<std::size_t> order;
  std::int64_t grain = 0;
  for (const Offer& offer : offers) {
    if (offer.min < offer.max) {
      order.push_back(mix.size());
      grain = std::gcd(grain, offer.size);
    }
    mix.push_back(offer.min);
  }
  const std::int64_t fixed = capacity_of(mix, offers);
  if (fixed >= demand || order.empty()) {
    return mix;
  }
  // A surplus that no mix can avoid would keep the search from ending early.
  const std::int64_t rounded = fixed + (divide_up(demand - fixed, grain) * grain);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return price(offers[index]); });
  std::int64_t lacking = rounded - fixed;
  for (const std::size_t index : order) {
    const Offer& offer = offers[index];
    const std::int64_t more = std::min<std::int64_t>(divide_up(lacking, offer.size), offer.max - offer.min);
    mix[index] += static_cast<Replicas>(more);
    lacking -= more * offer.size;
    if (lacking <= 0) {
      return lacking == 0 ? mix : Search(rounded, offers, mix, index).run();
    }
  }
  return mix;
}

Mix next_mix(std::int64_t demand, std::span<const Offer> offers, const Mix& running) {
  Mix start;
  for (std::size_t index = 0; index < offers.size(); ++index) {
    start.push_back(std::clamp(running[index], offers[index].min, offers[index].max));
  }
  const bool grows = capacity_of(start, offers) < demand;
  std::vector<Offer> one_way(offers.begin(), offers.end());
  for (std::size_t index = 0; index < offers.size(); ++index) {
    (grows ? one_way[index].min : one_way[index].max) = start[index];
  }
  const Mix kept = cheapest_mix(demand, one_way);
  const Mix best = cheapest_mix(demand, offers);
  return cost_of(best, offers) < (1 - least_saving) * cost_of(kept, offers) * (1 - cost_slack) ? best : kept;
}

}  // namespace trimtab::rules
