#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <memory>

namespace trimtab::net {

/// A limited number of places. Nobody is turned away: when all are taken, whoever has had one longest loses
/// it.
class ConnectionLimiter {
  using Holders = std::list<std::function<void()>>;

 public:
  /// Given up when it is destroyed, which may be after the `ConnectionLimiter`.
  using Seat = std::shared_ptr<void>;

  explicit ConnectionLimiter(std::size_t count) : count_(count) {}

  [[nodiscard]] Seat take(std::function<void()> on_loss);
  /// Everybody loses theirs.
  void clear();

 private:
  struct Lists {
    Holders seated;
    Holders unseated;
  };

  void unseat_first();

  std::size_t count_;
  std::shared_ptr<Lists> lists_ = std::make_shared<Lists>();
};

/// The same for places that all who have one key share. A key's time counts from when its last holder came.
class SharedPlaces {
 public:
  explicit SharedPlaces(std::size_t count) : places_(count) {}

  [[nodiscard]] ConnectionLimiter::Seat take(const void* key, std::function<void()> on_loss);

 private:
  struct Party;

  ConnectionLimiter places_;
  std::map<const void*, std::weak_ptr<Party>> parties_;
};

}  // namespace trimtab::net
