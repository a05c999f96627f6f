#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "replay/recording.h"
#include "replay/score/comparison.h"

namespace trimtab::replay {

struct Options {
  Subject subject;
  std::optional<Replicas> start;
  Model model;
  Rivals rivals = Rivals::tuned_hpa;
  /// Where the trace goes back, and neither `start` nor a model has it run another count than the real one.
  bool warm_start = true;
  /// The cycles before this are run, and left out of the figures.
  WallTime scored_from = WallTime::min();
  /// Keeps what happened when, for JSON or a report.
  bool detailed = false;
  /// Hears of each decision, oldest first.
  std::function<void(const rules::Decision&)> on_decision = [](const rules::Decision&) {};
  /// From 0 to 1.
  std::function<void(double)> on_progress = [](double) {};
};

struct Replay {
  Period period;
  Model model;
  /// Without the variants of pools.
  std::map<TargetId, Comparison> targets;
  std::map<TargetId, Comparison> pools;
  /// Sentences on what this data could not show.
  std::vector<std::string> notes;
};

/// Simulates the rules, which are the trace's or copies of them with other settings, and scores what they do.
Result<Replay> play(Trace& trace, const rules::Rules& rules, const Period& period, const Options& options);

}  // namespace trimtab::replay
