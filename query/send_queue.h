#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <vector>

namespace trimtab::query {

/// Bounds the requests in flight to one server, without letting those that hang keep the others out.
class SendQueue {
 public:
  /// More than the 20 that a Prometheus evaluates at once.
  static constexpr std::size_t most_recent = 32;
  static constexpr std::size_t most_in_flight = 256;

  void add(std::size_t request) { waiting_.push_back(request); }
  /// The next request, if there is room to send it.
  std::optional<std::size_t> take();
  void ended(std::size_t request);
  /// Makes room beside the requests that are in flight now.
  void lose_patience() { recent_.clear(); }

 private:
  std::deque<std::size_t> waiting_;
  std::vector<std::size_t> recent_;
  std::size_t in_flight_ = 0;
};

}  // namespace trimtab::query
