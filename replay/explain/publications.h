#pragma once

#include <map>
#include <optional>
#include <vector>

#include "render/reconstruction.h"
#include "replay/explain/own_gauges.h"

namespace trimtab::replay {

/// One instance's gauges of a target, as one scrape or one remote write had them.
struct GaugeSample {
  /// Its `cycle` is the first that the sample can be of.
  render::Publication published;
  /// Later than that if a cycle was under way, which may or may not have decided the target yet.
  WallTime last_possible_cycle;
  /// Of the process, if that was recorded.
  std::optional<WallTime> started;
};

struct GaugeSubject {
  TargetId id;
  bool is_pool = false;
};

/// For each instance, the sample of that cycle, or else the last before it that Prometheus looks back to.
Result<std::vector<GaugeSample>> read_samples(const OwnGauges& gauges, const GaugeSubject& subject,
                                              WallTime cycle, Duration interval);

/// Sets it beside the reconstruction of the cycle that it is of.
render::Publication compare(const GaugeSample& sample, const std::map<WallTime, render::Gist>& reconstructed);

}  // namespace trimtab::replay
