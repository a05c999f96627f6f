#pragma once

#include <array>
#include <string_view>

#include "core/names.h"
#include "exporter/metrics/samples.h"
#include "rules/snapshot.h"

/// The series of llm-d's workload-variant-autoscaler, for the HPAs and dashboards that were written for it.
namespace trimtab::exporter {

struct CompatGauge {
  /// What follows the prefix.
  std::string_view suffix;
  std::string_view help;
  double (*value)(const rules::Counts&);
};

inline constexpr auto compat_gauges = std::to_array<CompatGauge>({
    {desired_suffix, "Replicas that the variant should have.",
     [](const rules::Counts& counts) -> double { return counts.desired; }},
    {"_current_replicas", "Replicas that the variant had when last read.",
     [](const rules::Counts& counts) -> double { return counts.current; }},
    {"_desired_ratio", "Desired over current replicas; desired when current is 0.",
     [](const rules::Counts& counts) { return counts.ratio(); }},
});

/// Null unless that is the name of one, under a prefix that is in use.
const CompatGauge* find_compat_gauge(const rules::Snapshot& snapshot, std::string_view metric);

void write_compat(const rules::Snapshot& snapshot, SampleSink& sink);

}  // namespace trimtab::exporter
