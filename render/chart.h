#pragma once

#include <optional>
#include <span>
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
  std::string sentence;

  static Mark of(const rules::Decision& decision);
  /// Whether the counts, the breaker, the reason and the faults are the same.
  bool stands_for(const rules::Decision& decision) const;
};

struct Chart {
  /// web/chart.js has the colour and the stroke of each.
  enum class Look : std::uint8_t { load, desired, current, ready, hpa, variant, forecast, margin };
  BOOST_DESCRIBE_NESTED_ENUM(Look, load, desired, current, ready, hpa, variant, forecast, margin)

  struct Line {
    std::string name;
    Look look;
    const Track* track;
  };

  std::string title;
  WallTime from;
  WallTime to;
  std::vector<Line> lines;
  std::span<const Mark> marks;
  /// The start and end of each time in which some demand was unserved, in order.
  std::vector<std::pair<WallTime, WallTime>> shortfalls;
  /// It is lower, and leaves the marks' sentences to the main chart of the element that they are both in.
  bool is_minor = false;
};

std::string chart_html(const Chart& chart);

/// What a document with charts needs once.
std::string chart_scripts();

}  // namespace trimtab::render
