#pragma once

#include <deque>
#include <string>

#include "query/reply.h"
#include "render/page/timeline.h"
#include "rules/policy/query.h"

namespace trimtab::daemon {

/// Says which range queries give a target's timeline, and takes in their replies. It sends nothing itself.
/// Each query is made of the decision and the configuration alone, so a reader of the page chooses none.
class TimelineReader {
 public:
  static constexpr std::size_t largest_reply = 2 * mebibyte;
  static constexpr std::size_t most_own_queries = 10;

  /// `selector` is that of `[prometheus]`.
  TimelineReader(const rules::Decision& decision, render::Span span, std::string_view selector, WallTime now);

  bool has_ended() const { return parts_.empty(); }
  /// Both are of the next query. One of the two calls below follows each.
  query::Inquiry inquiry() const;
  query::Steps steps() const;
  void take(const std::vector<query::InstantVector>& vectors);
  /// Nothing more is asked of a source that could not be reached.
  void refuse(const Fault& fault);

  render::Timeline& timeline() { return timeline_; }

 private:
  struct Part {
    std::string source;
    std::string promql;
    std::string tenant;
    /// Of a target's own query; empty for that of the gauges.
    std::string reading;
    breaker::Screen screen;
  };

  void add_own_query(const rules::Query* query, std::string_view reading,
                     std::optional<breaker::Reduce> reduce);
  void take_gauges(const query::InstantVector& vector, WallTime time);
  void take_own(const query::InstantVector& vector, WallTime time);

  query::Steps steps_;
  std::deque<Part> parts_;
  render::Timeline timeline_;
};

}  // namespace trimtab::daemon
