#include "query/send_queue.h"

namespace trimtab::query {

std::optional<std::size_t> SendQueue::take() {
  if (waiting_.empty() || recent_.size() >= most_recent || in_flight_ >= most_in_flight) {
    return std::nullopt;
  }
  ++in_flight_;
  recent_.push_back(waiting_.front());
  waiting_.pop_front();
  return recent_.back();
}

void SendQueue::ended(std::size_t request) {
  --in_flight_;
  std::erase(recent_, request);
}

}  // namespace trimtab::query
