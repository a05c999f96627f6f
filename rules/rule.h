#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "breaker/breaker.h"
#include "breaker/screen.h"
#include "core/duration.h"
#include "core/labels.h"
#include "core/target_id.h"

namespace trimtab::rules {

/// Which labels of a series name its target.
struct Join {
  std::string name_label;
  std::optional<std::string> namespace_label;

  bool operator==(const Join&) const = default;
};

struct Query {
  std::string promql;
  /// Without it, the whole result is about every target of the rule.
  std::optional<Join> each;
  breaker::Screen screen;
};

struct Signal {
  std::string name;
  Query query;
  double per_replica = 1;
};

/// How the count may move in one direction.
struct Shaping {
  double tolerance = 0;
  Duration window{};
};

struct Bounds {
  Replicas min = 1;
  Replicas max = 1;
};

struct Workload {
  std::string api_version;
  std::string kind;
  std::string name;
};

/// One `[[target]]` of the configuration. All the targets of a fleet share it.
struct Rule {
  /// `file:line`, for messages.
  std::string origin;
  /// A fleet has none: its targets are the series of `current`.
  std::optional<std::string> name;
  std::string name_space = "default";
  std::optional<Workload> workload;
  Labels labels;

  Query current;
  std::vector<Signal> signals;

  Bounds bounds;
  Shaping scale_up;
  Shaping scale_down{.tolerance = 0.1, .window = std::chrono::minutes(5)};
  breaker::Settings breaker;
  Duration interval = std::chrono::seconds(15);
  Duration settle = std::chrono::minutes(2);
  Duration forget_after = std::chrono::minutes(15);

  bool is_fleet() const { return !name; }
  /// Everything that has to be answered before this rule's targets can be decided.
  std::vector<const Query*> queries() const;
};

using Rules = std::vector<std::shared_ptr<const Rule>>;

}  // namespace trimtab::rules
