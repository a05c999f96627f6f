#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/fault.h"
#include "core/labels.h"
#include "core/target_id.h"
#include "rules/key_index.h"
#include "rules/policy/query.h"

namespace trimtab::rules {

/// What one query gave in one cycle, sorted by target and not yet judged.
class Answer {
 public:
  struct Text {
    std::string text;
    double value;
  };

  explicit Answer(Fault failure) : failure_(std::move(failure)) {}
  explicit Answer(const std::optional<Join>& each, std::size_t expected_series = 0);

  void add(std::string_view name_space, std::string_view name, double value);
  /// For a view with a `text_label`.
  void add_text(std::string_view name_space, std::string_view name, Text text);
  /// For a record.
  void add_series(Labels labels, double value) { series_[std::move(labels)].push_back(value); }

  /// Set if the query as a whole gave nothing to go by.
  const std::optional<Fault>& failure() const { return failure_; }
  std::span<const double> values_for(const TargetId& target) const;
  std::span<const Text> texts_for(const TargetId& target) const;
  std::span<const double> values_of(const Labels& labels) const;
  const std::map<Labels, std::vector<double>>& series() const { return series_; }
  /// The parts of an identity that the join does not name are empty.
  const KeyIndex& groups() const { return groups_; }

 private:
  /// Nearly every group has one value.
  struct Values {
    double first;
    /// With the first, if there are more.
    std::vector<double> all;
  };

  KeyIndex::Key key(std::string_view name_space, std::string_view name) const;

  std::optional<Fault> failure_;
  bool by_name_ = false;
  bool by_namespace_ = false;
  KeyIndex groups_;
  /// Both go by a group's number.
  std::vector<Values> values_;
  std::vector<std::vector<Text>> texts_;
  std::map<Labels, std::vector<double>> series_;
};

/// Finds the cycle's answer to one of a job's `QuerySet`.
using Answers = std::function<const Answer&(const Query&)>;

}  // namespace trimtab::rules
