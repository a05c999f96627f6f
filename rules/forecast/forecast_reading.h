#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/enum.h"
#include "core/notation/duration.h"

namespace trimtab::rules {

/// What has become of the reading of a load's history.
BOOST_DEFINE_FIXED_ENUM_CLASS(HistoryState, std::uint8_t,
                              /// There is none to read, as in a replay of a file.
                              none, loading,
                              /// It is still being read, and no longer waited for.
                              late, loaded, failed)

BOOST_DEFINE_FIXED_ENUM_CLASS(StartupOrigin, std::uint8_t, assumed, measured, configured)

struct Startup {
  Duration length;
  StartupOrigin origin;
};

/// In replicas, or in a pool's units.
struct ForecastFigures {
  /// The last that was learned.
  double load;
  /// The highest until a replica that is asked for now is ready.
  double expected;
  double margin;
  /// The mean distance of the last hour's peaks from their forecasts.
  double error;
};

/// The forecast of one cycle.
struct ForecastReading {
  HistoryState history = HistoryState::none;
  /// Why some of the history could not be read.
  std::string failure;
  /// How much of the last week's load is known.
  Duration known{};
  Startup startup;
  /// None until a load has been believed.
  std::optional<ForecastFigures> figures;
  /// They are of an earlier time, since no load has been believed lately.
  bool is_stale = false;
};

}  // namespace trimtab::rules
