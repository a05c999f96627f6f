#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "render/chart.h"

namespace trimtab::render {

/// How far back a target's charts go.
BOOST_DEFINE_FIXED_ENUM_CLASS(Span, std::uint8_t, hour, day, week)

/// What Prometheus has of one target or pool over a span. Each track may be empty.
struct Timeline {
  WallTime from;
  /// It is from Trimtab's gauges. Otherwise it has what the target's own queries gave, if anything.
  bool is_recorded = false;
  /// Why a part could not be read; empty if all could.
  std::string failure;

  Track desired;
  Track current;
  Track ready;
  Track breaker;
  Track forecast_load;
  Track forecast_peak;
  Track forecast_with_margin;
  Track replica_capacity;
  std::map<std::string, Track, std::less<>> signals;
};

/// A part of a page: the charts, and what there is to say of them. `changes` is oldest first, and stands in
/// for counts that the timeline lacks.
std::string timeline_html(const rules::Decision& decision, const Timeline& timeline,
                          std::vector<Mark> changes);

}  // namespace trimtab::render
