#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/fault.h"
#include "core/labels.h"
#include "core/memory/small_vector.h"
#include "core/target_id.h"
#include "rules/observation/by_name.h"
#include "rules/policy/query.h"

namespace trimtab::rules {

/// What one query gave in one cycle, grouped by target and not yet judged.
class Answer {
 public:
  struct Text {
    std::string text;
    double value;
  };

  /// What sorted a query's series in its last cycle, and mostly does so again.
  struct Order {
    Permutation values;
    Permutation texts;
    Permutation series;
  };
  class Builder;

  /// It has no series.
  Answer();
  explicit Answer(Fault failure);
  /// One value for every target.
  explicit Answer(double value);
  Answer(Answer&& other) noexcept;
  Answer& operator=(Answer&& other) noexcept;
  ~Answer();

  /// Its series are only some of those that there are.
  void mark_partial(Fault fault) { failure_ = std::move(fault); }

  /// Set if the query as a whole gave nothing to go by, or only a part.
  const std::optional<Fault>& failure() const { return failure_; }
  std::span<const double> values_for(const TargetId& target) const;
  std::span<const Text> texts_for(const TargetId& target) const;

  /// Those that have a series. The parts of a name that the join does not give are empty.
  std::vector<TargetId> targets() const;
  std::size_t target_count() const;

  // Of series that keep their labels, which are packed.

  struct Series {
    std::string_view labels;
    std::span<const double> values;
  };
  std::size_t series_count() const;
  /// In the order of their labels.
  Series series(std::size_t index) const;
  std::span<const double> values_of(std::string_view labels) const;

 private:
  enum class JoinedBy : std::uint8_t { nothing, name, namespace_and_name };
  struct Tables;

  NamePair key(std::string_view name_space, std::string_view name) const {
    return {joined_by_ == JoinedBy::name ? "" : name_space, name};
  }

  std::optional<Fault> failure_;
  JoinedBy joined_by_ = JoinedBy::nothing;
  /// Without a join, these are about every target.
  SmallVector<double, 1> values_;
  std::vector<Text> texts_;
  /// Null unless it has a join, or series that keep their labels.
  std::unique_ptr<const Tables> tables_;
};

class Answer::Builder {
 public:
  explicit Builder(const std::optional<Join>& each = std::nullopt);

  void add(std::string_view name_space, std::string_view name, double value);
  /// For a grouping with a `text_label`.
  void add_text(std::string_view name_space, std::string_view name, Text text);
  void add_series(std::string_view packed_labels, double value) { series_.add({"", packed_labels}, value); }

  Answer build(Order& order) &&;
  Answer build() &&;

 private:
  Answer answer_;
  ByName<double>::Builder values_;
  ByName<Text>::Builder texts_;
  ByName<double>::Builder series_;
};

struct QueryAnswer {
  const Answer* value = nullptr;
  /// Null unless the query has one.
  const Answer* timestamp = nullptr;
};

/// The answers to one rule's queries in one cycle. It owns none of them.
class Answers {
 public:
  void set(std::size_t slot, QueryAnswer answer) {
    by_slot_.resize(std::max(by_slot_.size(), slot + 1));
    by_slot_[slot] = answer;
  }
  const QueryAnswer& operator[](const Query& query) const { return by_slot_.at(query.slot); }

 private:
  SmallVector<QueryAnswer, 4> by_slot_;
};

/// Why an answer says nothing about some series, if it does not: a query has failed, or `timestamps`, which
/// are theirs, are too old.
std::optional<Fault> judge_answer(const Query& query, const QueryAnswer& answer, bool has_series,
                                  std::span<const double> timestamps, WallTime now);

}  // namespace trimtab::rules
