#include "net/server/connection_limiter.h"

#include <utility>

namespace trimtab::net {

ConnectionLimiter::Seat ConnectionLimiter::take(std::function<void()> on_loss) {
  auto& [seated, unseated] = *lists_;
  if (seated.size() >= count_) {
    unseated.splice(unseated.begin(), seated, seated.begin());
    std::exchange(unseated.front(), nullptr)();
  }
  const auto holder = seated.insert(seated.end(), std::move(on_loss));
  return {nullptr, [lists = lists_, holder](void* /*none*/) {
            (*holder ? lists->seated : lists->unseated).erase(holder);
          }};
}

}  // namespace trimtab::net
