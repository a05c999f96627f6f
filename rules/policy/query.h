#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "breaker/screen.h"
#include "core/enum.h"
#include "core/labels.h"
#include "core/notation/duration.h"

namespace trimtab::rules {

/// Which labels of a series name its target.
struct Join {
  /// May be empty beside `labels`.
  std::string name_label;
  std::optional<std::string> namespace_label;
  /// Each label of the series has to equal that label of the target's workload.
  Labels labels;
  /// `name_label` has the name of a pod, and the series is about the workload that owns that.
  bool by_pod = false;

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
  /// The series are pods', of which a pod that is scraped twice has only those of one scrape kept.
  bool of_pods = false;

  bool operator==(const SeriesGrouping&) const = default;
};

/// CPU or memory, from the series that cAdvisor has for each container.
struct Resource {
  enum class Kind : std::uint8_t { cpu, memory };
  BOOST_DESCRIBE_NESTED_ENUM(Kind, cpu, memory)

  Kind kind;
  /// Without one, all of a pod's count.
  std::optional<std::string> container;
  bool as_share_of_requests = false;

  bool operator==(const Resource&) const = default;
};

struct Query {
  std::string promql;
  /// Empty for `[prometheus]`.
  std::string source;
  /// The namespace of the Autoscaler that it is from; empty for the administrator's own.
  std::string tenant;
  SeriesGrouping grouping;
  breaker::Screen screen;
  /// Gives the Unix time of the newest sample behind the result.
  std::shared_ptr<const Query> timestamp;
  Duration max_age = std::chrono::minutes(2);
  /// The longest in its text, which is how far back its value reaches.
  Duration range{};
  /// So a series of it does not show that the store has any.
  bool answers_without_data = false;
  /// Of its source, if that is configured.
  std::optional<Duration> scrape_interval;
  std::optional<Resource> resource;
  /// Its number among its rule's queries, by which `Answers` has its answer. A copy finds the same one.
  std::size_t slot = 0;

  bool is_joined_by_pod() const { return grouping.each && grouping.each->by_pod; }
  bool operator==(const Query& other) const {
    const bool same_timestamp =
        timestamp && other.timestamp ? *timestamp == *other.timestamp : timestamp == other.timestamp;
    return same_timestamp &&
           std::tie(promql, source, tenant, grouping, screen, max_age, scrape_interval, resource, slot) ==
               std::tie(other.promql, other.source, other.tenant, other.grouping, other.screen, other.max_age,
                        other.scrape_interval, other.resource, other.slot);
  }
};

/// What a rule has a query for.
enum class QueryUse : std::uint8_t {
  required,
  /// It is waited for only while its signal is faulty.
  fallback,
  /// It is asked only about the past.
  history,
};

}  // namespace trimtab::rules
