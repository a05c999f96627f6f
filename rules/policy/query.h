#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "breaker/screen.h"
#include "core/duration.h"
#include "core/labels.h"

namespace trimtab::rules {

/// Which labels of a series name its target.
struct Join {
  /// May be empty beside `labels`.
  std::string name_label;
  std::optional<std::string> namespace_label;
  /// Each label of the series has to equal that label of the target's workload.
  Labels labels;

  /// Adds the value of one of `labels` to a name, which gives what series are looked up by.
  static void extend(std::string& name, std::string_view value) { name.append(1, '\0').append(value); }

  bool operator==(const Join&) const = default;
};

/// What is kept of a result's labels.
struct SeriesGrouping {
  /// For a record: each series with all its labels, or all of them as one without any.
  enum class Series : std::uint8_t { apart, merged };

  /// Without it, the whole result is about every target of the rule.
  std::optional<Join> each;
  /// A label whose value is the reading.
  std::optional<std::string> text_label;
  std::optional<Series> series;

  bool operator==(const SeriesGrouping&) const = default;
};

/// What a kubernetes_field workload tells about itself.
enum class Fact : std::uint8_t { current, ready, rollout, state };

enum class Tense : std::uint8_t { present, past };

struct Query {
  /// Set if Kubernetes answers it, and not Prometheus.
  std::optional<Fact> kubernetes_field;
  std::string promql;
  /// Empty for `[prometheus]`.
  std::string source;
  SeriesGrouping grouping;
  breaker::Screen screen;
  /// Gives the Unix time of the newest sample behind the result.
  std::shared_ptr<const Query> timestamp;
  Duration max_age = std::chrono::minutes(2);

  /// Adds this query, and the one that dates it.
  void list_in(std::vector<const Query*>& all) const {
    if (kubernetes_field) {
      return;
    }
    all.push_back(this);
    if (timestamp) {
      all.push_back(timestamp.get());
    }
  }
};

/// The queries of one rule or record.
struct QuerySet {
  std::vector<const Query*> required;
  /// Fallbacks, which are waited for only while a signal is faulty.
  std::vector<const Query*> standby;
};

}  // namespace trimtab::rules
