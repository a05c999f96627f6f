#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rules/target/decision.h"

namespace trimtab::render {

/// A number over time. Only its changes are kept.
class Track {
 public:
  struct Point {
    WallTime time;
    /// None from where it is not known.
    std::optional<double> value;
  };

  void add(WallTime time, std::optional<double> value);
  const std::vector<Point>& points() const { return points_; }

 private:
  std::vector<Point> points_;
};

/// What is remembered of a decision.
struct Mark {
  WallTime time;
  /// For a pool, rounded up to whole units.
  std::optional<rules::Counts> counts;
  breaker::State breaker;
  rules::Reason reason;
  FaultSet faults;
  /// In replicas: the highest of the `per_replica` signals' last accepted values.
  std::optional<double> demand;
  std::string sentence;

  static Mark of(const rules::Decision& decision);
  /// Whether the counts, the breaker, the reason and the faults are the same.
  bool stands_for(const rules::Decision& decision) const;
};

struct Chart {
  struct Line {
    /// web/chart.js has a look for each name, and for those that start with `replicas of`.
    std::string name;
    const Track& track;
  };

  WallTime from;
  WallTime to;
  std::vector<Line> lines;
  const std::vector<Mark>& marks;
};

std::string chart_html(const Chart& chart);

/// What a document with charts needs once.
std::string chart_scripts();

}  // namespace trimtab::render
