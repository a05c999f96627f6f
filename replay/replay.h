#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/settings.h"
#include "core/result.h"
#include "replay/reacting.h"
#include "replay/score/comparison.h"
#include "replay/selection.h"
#include "replay/trace/period.h"

namespace trimtab::replay {

struct Options {
  Selection selection;
  std::optional<Replicas> start;
  Model model;
  /// Without one, the signals are the recorded ones whatever the count.
  std::optional<Reacting> reaction;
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

/// `zone` is for times that name none.
Result<Replay> replay_csv(const config::Settings& settings, const std::filesystem::path& path,
                          cctz::time_zone zone, const Options& options);

/// Gives the present workloads of the rules.
using FindWorkloads = std::function<Result<Workloads>(const rules::Rules&)>;

/// The cycles are those that a daemon would have run, at multiples of the interval.
Result<Replay> replay_prometheus(const config::Settings& settings, WallTime from, WallTime to,
                                 const FindWorkloads& find_workloads, const Options& options);

}  // namespace trimtab::replay
