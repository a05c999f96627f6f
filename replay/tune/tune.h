#pragma once

#include <functional>
#include <string>
#include <vector>

#include "replay/replay.h"
#include "replay/score/summary.h"
#include "replay/tune/search.h"

namespace trimtab::replay {

struct Tuning {
  /// With the chosen settings.
  rules::Rule rule;
  Goal goal;
  /// The part of the period that the settings are chosen on, and that on which they are checked.
  Period earlier;
  Period later;

  /// Of the earlier part.
  Trial today;
  Trial chosen;
  std::vector<Trial> trials;
  /// A stock HPA's, at a range of targets.
  std::vector<Score> hpa_curve;

  /// Of the later part.
  Figures today_later;
  Figures chosen_later;
  std::vector<std::string> notes;
};

struct TuneOptions {
  Selection selection;
  Model model;
  /// The share of the demand that may go unserved.
  double unserved;
  /// From 0 to 1.
  std::function<void(double)> on_progress = [](double) {};
};

/// Looks for the cheapest settings of the one rule that is selected.
Result<Tuning> tune(Recording& recording, const TuneOptions& options);

}  // namespace trimtab::replay
