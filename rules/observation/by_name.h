#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace trimtab::rules {

/// A namespace and a name.
using NamePair = std::pair<std::string_view, std::string_view>;
/// For each place in the order of the names, which of the added values goes there.
using Permutation = std::vector<std::uint32_t>;

/// Values that are grouped and sorted by name. It is made anew in every cycle, and is built for what cycles
/// mostly do: Prometheus sends the series in the same order as last time, and a fleet asks for them in the
/// order of their names. Both then take one pass through memory, where a hash table would wait for it at
/// each step.
template <typename Value>
class ByName {
  /// Where a name is in a text that has them all.
  struct Place {
    std::uint32_t start;
    std::uint32_t middle;
    std::uint32_t end;

    NamePair in(const std::string& text) const {
      return {{text.data() + start, middle - start}, {text.data() + middle, end - middle}};
    }
  };

 public:
  class Builder {
   public:
    void add(NamePair name, Value value) {
      const auto start = static_cast<std::uint32_t>(text_.size());
      const auto middle = static_cast<std::uint32_t>(text_.append(name.first).size());
      places_.push_back({start, middle, static_cast<std::uint32_t>(text_.append(name.second).size())});
      values_.push_back(std::move(value));
    }
    bool empty() const { return values_.empty(); }

   private:
    friend ByName;

    std::string text_;
    std::vector<Place> places_;
    std::vector<Value> values_;
  };

  /// `order` is tried first, and is left as the one that sorts these.
  ByName(Builder added, Permutation& order) : text_(std::move(added.text_)) {
    if (order.size() != added.values_.size() || !group(added.places_, order)) {
      order.resize(added.values_.size());
      std::iota(order.begin(), order.end(), 0U);
      std::ranges::stable_sort(order, {},
                               [&](std::uint32_t index) { return added.places_[index].in(text_); });
      group(added.places_, order);
    }
    values_.reserve(order.size());
    for (const std::uint32_t index : order) {
      values_.push_back(std::move(added.values_[index]));
    }
  }

  /// How many distinct names there are.
  std::size_t size() const { return groups_.size(); }
  NamePair name(std::size_t index) const { return groups_[index].place.in(text_); }
  /// In the order in which they were added.
  std::span<const Value> values(std::size_t index) const {
    const std::size_t first = index == 0 ? 0 : groups_[index - 1].end_of_values;
    return {values_.data() + first, groups_[index].end_of_values - first};
  }

  std::span<const Value> find(NamePair wanted) const {
    std::size_t index = next_.load(std::memory_order_relaxed);
    if (index >= size() || name(index) != wanted) {
      const auto name_of = [this](const Group& each) { return each.place.in(text_); };
      index =
          static_cast<std::size_t>(std::ranges::lower_bound(groups_, wanted, {}, name_of) - groups_.begin());
      if (index == size() || name(index) != wanted) {
        return {};
      }
    }
    next_.store(index + 1, std::memory_order_relaxed);
    return values(index);
  }

 private:
  struct Group {
    Place place;
    std::uint32_t end_of_values;
  };

  /// False if `order` does not sort them.
  bool group(const std::vector<Place>& places, const Permutation& order) {
    groups_.clear();
    groups_.reserve(order.size());
    NamePair last;
    for (std::uint32_t index = 0; index < order.size(); ++index) {
      const Place place = places[order[index]];
      const NamePair next = place.in(text_);
      if (const auto comparison = std::exchange(last, next) <=> next; index == 0 || std::is_lt(comparison)) {
        groups_.push_back({place, index + 1});
      } else if (std::is_eq(comparison) && order[index - 1] < order[index]) {
        ++groups_.back().end_of_values;
      } else {
        return false;
      }
    }
    return true;
  }

  std::string text_;
  std::vector<Group> groups_;
  std::vector<Value> values_;
  /// Where the next name is looked for first. Two replays on two threads can share one answer.
  mutable std::atomic<std::size_t> next_ = 0;
};

}  // namespace trimtab::rules
