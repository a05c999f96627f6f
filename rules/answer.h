#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "breaker/fault.h"
#include "core/labels.h"
#include "core/target_id.h"
#include "rules/query.h"

namespace trimtab::rules {

/// What one query gave in one cycle, sorted by target and not yet judged.
class Answer {
  /// The parts of an identity that the join names; the others are empty.
  struct Key {
    std::string_view name_space;
    std::string_view name;
  };
  struct KeyHash {
    using is_transparent = void;
    std::size_t operator()(const auto& key) const {
      const std::hash<std::string_view> hash;
      return (hash(key.name_space) * 31) ^ hash(key.name);
    }
  };
  struct KeyEqual {
    using is_transparent = void;
    bool operator()(const auto& left, const auto& right) const {
      return left.name == right.name && left.name_space == right.name_space;
    }
  };

 public:
  using Groups = std::unordered_map<TargetId, std::vector<double>, KeyHash, KeyEqual>;

  struct Text {
    std::string text;
    double value;
  };

  explicit Answer(breaker::Fault failure) : failure_(std::move(failure)) {}
  explicit Answer(const std::optional<Join>& each, std::size_t expected_series = 0);

  void add(std::string_view name_space, std::string_view name, double value);
  /// For a view with a `text_label`.
  void add_text(std::string_view name_space, std::string_view name, Text text);
  /// For a record.
  void add_series(Labels labels, double value) { series_[std::move(labels)].push_back(value); }

  /// Set if the query as a whole gave nothing to go by.
  const std::optional<breaker::Fault>& failure() const { return failure_; }
  std::span<const double> values_for(const TargetId& target) const;
  std::span<const Text> texts_for(const TargetId& target) const;
  std::span<const double> values_of(const Labels& labels) const;
  const std::map<Labels, std::vector<double>>& series() const { return series_; }
  /// The namespace is empty where the join has no label for it.
  const Groups& groups() const { return groups_; }

 private:
  Key key(std::string_view name_space, std::string_view name) const;

  std::optional<breaker::Fault> failure_;
  bool by_name_ = false;
  bool by_namespace_ = false;
  Groups groups_;
  std::unordered_map<TargetId, std::vector<Text>, KeyHash, KeyEqual> texts_;
  std::map<Labels, std::vector<double>> series_;
};

/// Finds the cycle's answer to one of a job's `Needs`.
using Answers = std::function<const Answer&(const Query&)>;

}  // namespace trimtab::rules
