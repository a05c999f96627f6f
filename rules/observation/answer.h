#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/fault.h"
#include "core/labels.h"
#include "core/small_vector.h"
#include "core/target_id.h"
#include "rules/policy/query.h"

namespace trimtab::rules {

/// What one query gave in one cycle, grouped by target and not yet judged.
class Answer {
 public:
  struct Text {
    std::string text;
    double value;
  };

  explicit Answer(Fault failure);
  explicit Answer(const std::optional<Join>& each, std::size_t expected_series = 0);
  Answer(Answer&& other) noexcept;
  Answer& operator=(Answer&& other) noexcept;
  ~Answer();

  void add(std::string_view name_space, std::string_view name, double value);
  /// For a grouping with a `text_label`.
  void add_text(std::string_view name_space, std::string_view name, Text text);
  /// For a record.
  void add_series(Labels labels, double value) { series_[std::move(labels)].push_back(value); }

  /// Its series are only some of those that there are.
  void mark_partial(Fault fault) { failure_ = std::move(fault); }

  /// Set if the query as a whole gave nothing to go by, or only a part.
  const std::optional<Fault>& failure() const { return failure_; }
  std::span<const double> values_for(const TargetId& target) const;
  std::span<const Text> texts_for(const TargetId& target) const;
  std::span<const double> values_of(const Labels& labels) const;
  const std::map<Labels, std::vector<double>>& series() const { return series_; }

  /// Those that have a series, in no order. The parts of a name that the join does not give are empty.
  std::vector<TargetId> targets() const;
  std::size_t target_count() const;

 private:
  struct Group {
    SmallVector<double, 1> values;
    std::vector<Text> texts;
  };
  class ByTarget;

  std::optional<Fault> failure_;
  /// Null without a join, where `whole_` is about every target.
  std::unique_ptr<ByTarget> by_target_;
  Group whole_;
  std::map<Labels, std::vector<double>> series_;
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
