#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "breaker/screen.h"
#include "core/duration.h"

namespace trimtab::rules {

/// Which labels of a series name its target.
struct Join {
  std::string name_label;
  std::optional<std::string> namespace_label;

  bool operator==(const Join&) const = default;
};

/// What is kept of a result's labels.
struct View {
  /// For a record: each series with all its labels, or all of them as one without any.
  enum class Series : std::uint8_t { apart, merged };

  /// Without it, the whole result is about every target of the rule.
  std::optional<Join> each;
  /// A label whose value is the reading.
  std::optional<std::string> text_label;
  std::optional<Series> series;

  bool operator==(const View&) const = default;
};

struct Query {
  std::string promql;
  /// Empty for `[prometheus]`.
  std::string source;
  View view;
  breaker::Screen screen;
  /// Gives the Unix time of the newest sample behind the result.
  std::shared_ptr<const Query> timestamp;
  Duration max_age = std::chrono::minutes(2);

  /// Adds this query, and the one that dates it.
  void list_in(std::vector<const Query*>& all) const {
    all.push_back(this);
    if (timestamp) {
      all.push_back(timestamp.get());
    }
  }
};

/// The queries of one rule or record.
struct Needs {
  std::vector<const Query*> required;
  /// Fallbacks, which are waited for only while a signal is faulty.
  std::vector<const Query*> standby;
};

}  // namespace trimtab::rules
