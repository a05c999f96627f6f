#include "exporter/metrics/compat.h"

#include <span>
#include <vector>

namespace trimtab::exporter {
namespace {

/// The setting is the same for all rules.
std::span<const std::string> prefixes_in(const rules::Snapshot& snapshot) {
  return snapshot.decisions.empty() ? std::span<const std::string>()
                                    : snapshot.decisions.front()->policy->compat;
}

void write_under(const std::string& prefix, const rules::Snapshot& snapshot, SampleSink& sink) {
  std::vector<FamilySamples> gauges;
  gauges.reserve(compat_gauges.size());
  for (const CompatGauge& gauge : compat_gauges) {
    gauges.emplace_back(sink, Family{prefix + std::string(gauge.suffix), "gauge", gauge.help},
                        snapshot.decisions.size());
  }
  const FamilySamples changes(
      sink, {prefix + "_replica_scaling_total", "counter", "Changes seen in the current replicas."}, 0);
  for (const auto& decision : snapshot.decisions) {
    // They are there only to be applied.
    if (decision->policy->shadow) {
      continue;
    }
    Labels labels = decision->policy->compat_labels_of(decision->target, false);
    sink.begin_subject({}, labels);
    for (std::size_t index = 0; decision->counts && index < gauges.size(); ++index) {
      gauges[index].add(compat_gauges.at(index).value(*decision->counts));
    }
    decision->changes_seen.for_each([&](rules::CountChange change, std::uint32_t count) {
      if (labels.erase("accelerator_type") > 0) {
        sink.begin_subject({}, labels);
      }
      changes.add(count, {{"direction", name(change.direction)}, {"reason", name(change.cause)}});
    });
  }
}

}  // namespace

const CompatGauge* find_compat_gauge(const rules::Snapshot& snapshot, std::string_view metric) {
  for (const std::string& prefix : prefixes_in(snapshot)) {
    for (const CompatGauge& gauge : compat_gauges) {
      if (metric.starts_with(prefix) && metric.substr(prefix.size()) == gauge.suffix) {
        return &gauge;
      }
    }
  }
  return nullptr;
}

void write_compat(const rules::Snapshot& snapshot, SampleSink& sink) {
  for (const std::string& prefix : prefixes_in(snapshot)) {
    write_under(prefix, snapshot, sink);
  }
}

}  // namespace trimtab::exporter
