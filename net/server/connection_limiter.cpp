#include "net/server/connection_limiter.h"

#include <cstdint>
#include <utility>

namespace trimtab::net {

ConnectionLimiter::Seat ConnectionLimiter::take(std::function<void()> on_loss) {
  Holders& seated = lists_->seated;
  if (seated.size() >= count_) {
    unseat_first();
  }
  const auto holder = seated.insert(seated.end(), std::move(on_loss));
  return {nullptr, [lists = lists_, holder](void* /*none*/) {
            (*holder ? lists->seated : lists->unseated).erase(holder);
          }};
}

void ConnectionLimiter::clear() {
  while (!lists_->seated.empty()) {
    unseat_first();
  }
}

void ConnectionLimiter::unseat_first() {
  auto& [seated, unseated] = *lists_;
  unseated.splice(unseated.begin(), seated, seated.begin());
  std::exchange(unseated.front(), nullptr)();
}

struct SharedPlaces::Party {
  ConnectionLimiter members{SIZE_MAX};
  ConnectionLimiter::Seat place;
};

ConnectionLimiter::Seat SharedPlaces::take(const void* key, std::function<void()> on_loss) {
  std::erase_if(parties_, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<Party> party = parties_[key].lock();
  if (!party) {
    parties_[key] = party = std::make_shared<Party>();
  }
  party->place.reset();
  party->place = places_.take([weak = std::weak_ptr(party)] { weak.lock()->members.clear(); });
  return std::make_shared<std::pair<std::shared_ptr<Party>, ConnectionLimiter::Seat>>(
      party, party->members.take(std::move(on_loss)));
}

}  // namespace trimtab::net
