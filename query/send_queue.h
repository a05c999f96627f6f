#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "core/time.h"

namespace trimtab::query {

/// One source's requests in one cycle. It lets none that hang keep the others out.
class SendQueue {
 public:
  /// More than the 20 that a Prometheus evaluates at once.
  static constexpr std::size_t most_recent = 32;

  /// Of one tenant's, under way.
  static constexpr std::size_t most_of_a_tenant = 8;

  struct Entry {
    std::size_t request;
    /// The cycle in which its rule last had its turn.
    Instant turn;
    /// It went unanswered last time, while others were answered.
    bool hung = false;
    /// It points into the plan.
    std::string_view tenant;
    /// In the order of `add`, which sets it.
    std::size_t place = 0;
  };

  /// In the order of their turns.
  void add(Entry entry) {
    entry.place = added_++;
    (entry.hung ? hung_ : sound_).push_back(entry);
  }
  /// The next request, if fewer than `limit` are under way. While others wait, those that hung get a quarter
  /// of that at most, and so does a tenant.
  std::optional<std::size_t> take(std::size_t limit);
  void ended(std::size_t request);
  /// In place of `ended`, for one that is to be sent again.
  void put_back(std::size_t request);
  /// Gives those that are waiting, which no longer are.
  std::vector<std::size_t> drop_waiting();
  /// Makes room beside so many of the requests that are under way now.
  void lose_patience(std::size_t count);

  std::size_t under_way() const { return sent_.size(); }
  /// Other than those that hung, and those that wait for their own tenant's.
  bool has_waiting() const { return !sound_.empty(); }

 private:
  Entry remove_sent(std::size_t request);
  void set_aside_excess(std::deque<Entry>& lane, std::size_t share);

  std::deque<Entry> sound_;
  std::deque<Entry> hung_;
  /// Those whose turn came while their tenant had its share under way.
  std::map<std::string_view, std::deque<Entry>> set_aside_;
  std::vector<Entry> sent_;
  std::vector<std::size_t> recent_;
  std::size_t added_ = 0;
};

}  // namespace trimtab::query
