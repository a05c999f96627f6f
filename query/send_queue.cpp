#include "query/send_queue.h"

#include <algorithm>
#include <iterator>

namespace trimtab::query {

std::optional<std::size_t> SendQueue::take(std::size_t limit) {
  if ((sound_.empty() && hung_.empty()) || recent_.size() >= most_recent || sent_.size() >= limit) {
    return std::nullopt;
  }
  const auto hung_have_room = [&] {
    return 4 * static_cast<std::size_t>(std::ranges::count(sent_, true, &Entry::hung)) <
           std::min(limit, most_recent);
  };
  const bool takes_hung =
      sound_.empty() || (!hung_.empty() && hung_.front().turn < sound_.front().turn && hung_have_room());
  std::deque<Entry>& lane = takes_hung ? hung_ : sound_;
  sent_.push_back(lane.front());
  lane.pop_front();
  return recent_.emplace_back(sent_.back().request);
}

SendQueue::Entry SendQueue::remove_sent(std::size_t request) {
  const auto sent = std::ranges::find(sent_, request, &Entry::request);
  const Entry entry = *sent;
  sent_.erase(sent);
  std::erase(recent_, request);
  return entry;
}

void SendQueue::ended(std::size_t request) {
  remove_sent(request);
}

void SendQueue::put_back(std::size_t request) {
  const Entry entry = remove_sent(request);
  (entry.hung ? hung_ : sound_).push_front(entry);
}

void SendQueue::lose_patience(std::size_t count) {
  recent_.erase(recent_.begin(),
                recent_.begin() + static_cast<std::ptrdiff_t>(std::min(count, recent_.size())));
}

std::vector<std::size_t> SendQueue::drop_waiting() {
  std::vector<std::size_t> requests;
  for (std::deque<Entry>* lane : {&sound_, &hung_}) {
    std::ranges::transform(*lane, std::back_inserter(requests), &Entry::request);
    lane->clear();
  }
  return requests;
}

}  // namespace trimtab::query
