#pragma once

#include <optional>
#include <vector>

#include "rules/forecast/clue_weights.h"
#include "rules/forecast/clues.h"
#include "rules/forecast/load_log.h"
#include "rules/forecast/margin.h"

namespace trimtab::rules {

/// In minutes.
struct Reach {
  /// The forecast is of the peak among so many to come.
  int horizon = 2;
  /// For so long a count is kept.
  int window = 1;
};

/// Made in one minute. Loads are in replicas, or in a pool's units.
struct Outlook {
  Minute minute;
  double load;
  /// The coming peak.
  double expected;
  /// By how much that is likely to be wrong.
  double spread;
};

/// Learns one target's load minute by minute, and tells its coming peak.
class Forecaster {
 public:
  /// A minute that is not later than the last is ignored.
  void learn(Minute now, double load, Reach reach);
  /// Learns the minutes that `other` has after its own last.
  void catch_up_with(const Forecaster& other, Reach reach);

  /// Of the last minute that it has learned.
  const std::optional<Outlook>& outlook() const { return outlook_; }
  /// What to add to that, for the load to be above the ready replicas for this share of the time.
  double margin(double risk) const;
  /// The mean distance of the last hour's peaks from their forecasts.
  double recent_error() const { return recent_error_.value(); }
  int known_minutes() const { return log_.known(); }

 private:
  /// An outlook whose time has yet to come, or to leave the window.
  struct Issued {
    Minute minute;
    Clues clues;
    float load;
    float expected;
    float spread;
    float scale;
  };

  void review(const Issued& issued, int horizon);
  void review_margin(Minute now, double load, Reach reach);
  void issue(Minute now, double load, int horizon);

  LoadLog log_;
  ClueFinder clues_;
  ClueWeights weights_;
  ErrorSize errors_;
  MarginRecord margins_;
  RunningMean<minutes_in_an_hour> recent_error_;
  /// Oldest first.
  std::vector<Issued> issued_;
  int reviewed_ = 0;
  std::optional<Outlook> outlook_;
};

}  // namespace trimtab::rules
