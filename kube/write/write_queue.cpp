#include "kube/write/write_queue.h"

#include <algorithm>
#include <ranges>

namespace trimtab::kube {
namespace {

constexpr std::ptrdiff_t most_recent_writes = 8;
constexpr std::ptrdiff_t most_retries = 8;
constexpr std::size_t most_writes_in_a_namespace = 64;
constexpr std::size_t most_writes = 256;

}  // namespace

void WriteQueue::add(Ticket ticket, const std::string& name_space, bool is_retry) {
  Line& line = lines_[name_space];
  (is_retry ? line.retries : line.first_tries).insert(ticket);
  ++waiting_;
}

void WriteQueue::remove(Ticket ticket, const std::string& name_space) {
  Line& line = lines_.at(name_space);
  waiting_ -= line.first_tries.erase(ticket) + line.retries.erase(ticket);
  line.under_way -= under_way_.erase(ticket);
  if (line.first_tries.empty() && line.retries.empty() && line.under_way == 0) {
    lines_.erase(name_space);
  }
}

std::optional<WriteQueue::Ticket> WriteQueue::take(Instant now) {
  const auto sent = std::views::values(under_way_);
  const auto is_recent = [&](const Sent& write) { return !write.is_retry && now - write.time < patience; };
  const bool has_room = std::ranges::count_if(sent, is_recent) < most_recent_writes;
  const bool has_room_for_retry = std::ranges::count(sent, true, &Sent::is_retry) < most_retries;
  if (!has_waiting() || under_way_.size() >= most_writes || (!has_room && !has_room_for_retry)) {
    return std::nullopt;
  }
  auto line = lines_.upper_bound(served_last_);
  for (std::size_t tried = 0; tried < lines_.size(); ++tried, ++line) {
    line = line == lines_.end() ? lines_.begin() : line;
    if (const auto ticket = take_from(line->second, now, has_room, has_room_for_retry)) {
      served_last_ = line->first;
      return ticket;
    }
  }
  return std::nullopt;
}

std::optional<WriteQueue::Ticket> WriteQueue::take_from(Line& line, Instant now, bool has_room,
                                                        bool has_room_for_retry) {
  const bool is_retry = line.first_tries.empty() || !has_room;
  std::set<Ticket>& tickets = is_retry ? line.retries : line.first_tries;
  if (tickets.empty() || (is_retry && !has_room_for_retry) || line.under_way >= most_writes_in_a_namespace) {
    return std::nullopt;
  }
  const Ticket ticket = tickets.extract(tickets.begin()).value();
  --waiting_;
  ++line.under_way;
  under_way_.emplace(ticket, Sent{now, is_retry});
  return ticket;
}

}  // namespace trimtab::kube
