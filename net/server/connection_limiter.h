#pragma once

#include <cstddef>
#include <functional>
#include <list>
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

 private:
  struct Lists {
    Holders seated;
    Holders unseated;
  };

  std::size_t count_;
  std::shared_ptr<Lists> lists_ = std::make_shared<Lists>();
};

}  // namespace trimtab::net
