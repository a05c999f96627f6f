#include "rules/pool/budgeted.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

namespace trimtab::rules {
namespace {

using LimitOfRoom = Replicas (BudgetRoom::*)(Replicas current, Replicas kept) const;

bool in_one_budget(const VariantRoom& one, const VariantRoom& other) {
  return one.room != nullptr && other.room != nullptr && one.room->budget == other.room->budget;
}

/// The room of one variant, once the earlier ones in the same budget have had their shares.
BudgetRoom room_left_for(std::size_t index, std::span<const Share> shares,
                         std::span<const VariantRoom> rooms) {
  BudgetRoom own = *rooms[index].room;
  for (std::size_t earlier = 0; earlier < index; ++earlier) {
    if (in_one_budget(rooms[earlier], rooms[index])) {
      const BudgetRoom& other = *rooms[earlier].room;
      const Replicas held = other.held(shares[earlier].current);
      own.unheld -= std::max(shares[earlier].count - held, 0) * other.each;
      own.unreserved -= std::max(shares[earlier].count - std::max(held, other.reserved), 0) * other.each;
    }
  }
  return own;
}

std::optional<std::size_t> first_beyond(LimitOfRoom limit, std::span<Share> shares,
                                        std::span<const VariantRoom> rooms) {
  for (std::size_t index = 0; index < shares.size(); ++index) {
    if (rooms[index].room != nullptr) {
      shares[index].ceiling =
          (room_left_for(index, shares, rooms).*limit)(shares[index].current, rooms[index].kept);
      if (shares[index].count > shares[index].ceiling) {
        return index;
      }
    }
  }
  return std::nullopt;
}

std::vector<Share> allocate_below(LimitOfRoom limit, const Demand& demand, std::vector<Supply>& supplies,
                                  std::span<const VariantRoom> rooms) {
  std::vector<Share> shares = allocate(demand, supplies);
  std::vector<std::optional<Replicas>> wanted(shares.size());
  const auto claim_of = [&](const Share& share) {
    return demand.takes_the_cheapest && share.reason != Reason::standing_in ? share.goal : share.count;
  };
  while (const auto cut = first_beyond(limit, shares, rooms)) {
    // What then goes to another variant of the same budget is no further demand on that.
    for (std::size_t index = 0; index < shares.size(); ++index) {
      if (!wanted[index] && in_one_budget(rooms[index], rooms[*cut])) {
        wanted[index] = claim_of(shares[index]);
      }
    }
    Offer& offer = supplies[*cut].offer;
    offer.max = *shares[*cut].ceiling;
    offer.min = std::min(offer.min, offer.max);
    shares = allocate(demand, supplies);
  }
  for (std::size_t index = 0; index < shares.size(); ++index) {
    shares[index].wanted = wanted[index].value_or(claim_of(shares[index]));
  }
  return shares;
}

}  // namespace

std::vector<Share> allocate_within(Demand demand, std::vector<Supply> supplies,
                                   std::span<const VariantRoom> rooms) {
  if (std::ranges::all_of(rooms, [](const VariantRoom& own) { return own.room == nullptr; })) {
    return allocate(demand, supplies);
  }
  // What it asks for must not depend on what it has been given, or the two would chase each other.
  demand.takes_the_cheapest = std::ranges::any_of(rooms, [&](const VariantRoom& own) {
    return own.room != nullptr && own.room->is_contended &&
           std::ranges::count_if(rooms, [&](const VariantRoom& other) { return in_one_budget(own, other); }) >
               1;
  });
  std::vector<Offer> offers;
  std::ranges::transform(supplies, std::back_inserter(offers), &Supply::offer);
  const Mix least = cheapest_mix(demand.least.parts, offers);
  const std::vector<Share> once_released = allocate_below(&BudgetRoom::due, demand, supplies, rooms);
  std::vector<Share> shares = allocate_below(&BudgetRoom::ceiling, demand, supplies, rooms);
  for (std::size_t index = 0; index < shares.size(); ++index) {
    const Share& due = once_released[index];
    shares[index].wanted = due.wanted;
    shares[index].least = std::min(least[index], due.wanted);
    shares[index].content_with =
        due.count < std::min(due.wanted, due.ceiling.value_or(0)) ? std::optional(due.count) : std::nullopt;
  }
  return shares;
}

}  // namespace trimtab::rules
