#include "query/send_queue.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace trimtab::query {

void SendQueue::set_aside_excess(std::deque<Entry>& lane, std::size_t share) {
  for (; !lane.empty() && !lane.front().tenant.empty(); lane.pop_front()) {
    if (std::cmp_less(std::ranges::count(sent_, lane.front().tenant, &Entry::tenant), share)) {
      return;
    }
    std::deque<Entry>& waiting = set_aside_[lane.front().tenant];
    waiting.insert(std::ranges::upper_bound(waiting, lane.front().place, {}, &Entry::place), lane.front());
  }
}

std::optional<std::size_t> SendQueue::take(std::size_t limit) {
  const std::size_t share = std::clamp<std::size_t>(limit / 4, 1, most_of_a_tenant);
  set_aside_excess(sound_, share);
  set_aside_excess(hung_, share);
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
  if (const auto own = set_aside_.find(entry.tenant); own != set_aside_.end()) {
    // The share may have grown, so more than one gets another try, and the first stays the first.
    std::deque<Entry>& waiting = own->second;
    const auto end = waiting.begin() + std::min<std::ptrdiff_t>(std::ssize(waiting), most_of_a_tenant);
    std::for_each(std::reverse_iterator(end), waiting.rend(),
                  [this](const Entry& next) { (next.hung ? hung_ : sound_).push_front(next); });
    waiting.erase(waiting.begin(), end);
  }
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
  for (const auto& [tenant, waiting] : std::exchange(set_aside_, {})) {
    std::ranges::transform(waiting, std::back_inserter(requests), &Entry::request);
  }
  return requests;
}

}  // namespace trimtab::query
