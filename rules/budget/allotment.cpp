#include "rules/budget/allotment.h"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <utility>

namespace trimtab::rules {
namespace {

class Allotment {
 public:
  Allotment(Accelerators limit, std::span<const Bid> bids)
      : bids_(bids), left_(limit), counts_(bids.size()) {}

  std::vector<Replicas> run() {
    std::map<int, std::vector<std::size_t>, std::greater<>> by_priority;
    for (std::size_t index = 0; index < bids_.size(); ++index) {
      give(index, bids_[index].min);
      by_priority[bids_[index].priority].push_back(index);
    }
    for (const auto& [priority, equals] : by_priority) {
      if (!give_all(equals)) {
        share_among(equals);
      }
    }
    for (const auto& [priority, equals] : by_priority) {
      std::ranges::for_each(equals, std::bind_front(&Allotment::leave_what_is_held, this));
    }
    return std::move(counts_);
  }

 private:
  void give(std::size_t index, Replicas count) {
    counts_[index] += count;
    left_ -= count * bids_[index].each;
  }

  Replicas lacking(std::size_t index) const { return std::max(bids_[index].wanted - counts_[index], 0); }

  /// A variant may hold more than it wants, in place of another that does not fit.
  void leave_what_is_held(std::size_t index) {
    const Accelerators fitting =
        std::min<Accelerators>(bids_[index].held - counts_[index], left_ / bids_[index].each);
    give(index, static_cast<Replicas>(std::max<Accelerators>(fitting, 0)));
  }

  bool give_all(std::span<const std::size_t> equals) {
    Accelerators left = left_;
    for (const std::size_t index : equals) {
      left -= lacking(index) * bids_[index].each;
      if (left < 0) {
        return false;
      }
    }
    for (const std::size_t index : equals) {
      give(index, lacking(index));
    }
    return true;
  }

  /// Each replica goes to the one that has the least of what it wants.
  void share_among(std::span<const std::size_t> equals) {
    using Turn = std::pair<double, std::size_t>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    const auto line_up = [&](std::size_t index) {
      if (const Bid& bid = bids_[index]; lacking(index) > 0) {
        turns.emplace((counts_[index] + (counts_[index] < bid.held ? 0 : 0.5)) / bid.wanted, index);
      }
    };
    std::ranges::for_each(equals, line_up);
    while (!turns.empty()) {
      const std::size_t index = turns.top().second;
      turns.pop();
      if (bids_[index].each <= left_) {
        give(index, 1);
        line_up(index);
      }
    }
  }

  std::span<const Bid> bids_;
  Accelerators left_;
  std::vector<Replicas> counts_;
};

}  // namespace

std::vector<Replicas> allot(Accelerators limit, std::span<const Bid> bids) {
  return Allotment(limit, bids).run();
}

}  // namespace trimtab::rules
