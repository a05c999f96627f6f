#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <vector>

#include "core/time.h"

namespace trimtab::query {

/// One source's requests in one cycle. It lets none that hang keep the others out.
class SendQueue {
 public:
  /// More than the 20 that a Prometheus evaluates at once.
  static constexpr std::size_t most_recent = 32;

  struct Entry {
    std::size_t request;
    /// The cycle in which its rule last had its turn.
    Instant turn;
    /// It went unanswered last time, while others were answered.
    bool hung = false;
  };

  /// In the order of their turns.
  void add(Entry entry) { (entry.hung ? hung_ : sound_).push_back(entry); }
  /// The next request, if fewer than `limit` are under way. While others wait, those that hung get a quarter
  /// of that at most.
  std::optional<std::size_t> take(std::size_t limit);
  void ended(std::size_t request);
  /// In place of `ended`, for one that is to be sent again.
  void put_back(std::size_t request);
  /// Gives those that are waiting, which no longer are.
  std::vector<std::size_t> drop_waiting();
  /// Makes room beside so many of the requests that are under way now.
  void lose_patience(std::size_t count);

  std::size_t under_way() const { return sent_.size(); }
  /// Other than those that hung.
  bool has_waiting() const { return !sound_.empty(); }

 private:
  Entry remove_sent(std::size_t request);

  std::deque<Entry> sound_;
  std::deque<Entry> hung_;
  std::vector<Entry> sent_;
  std::vector<std::size_t> recent_;
};

}  // namespace trimtab::query
