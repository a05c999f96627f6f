#include "exporter/metrics/compat.h"

#include <span>

#include "exporter/metrics/exposition.h"

namespace trimtab::exporter {
namespace {

/// The setting is the same for all rules.
std::span<const std::string> prefixes_in(const rules::Snapshot& snapshot) {
  return snapshot.decisions.empty() ? std::span<const std::string>()
                                    : snapshot.decisions.front()->policy->compat;
}

std::string text_of(const Labels& labels) {
  std::string text;
  for (const auto& [name, value] : labels) {
    append_label(text, {name, value});
  }
  return text;
}

void write_changes(const rules::Snapshot& snapshot, const std::string& name, std::string& out) {
  FamilyWriter writer({name, "counter", "Changes seen in the current replicas."}, out);
  for (const auto& decision : snapshot.decisions) {
    Labels labels = decision->policy->compat_labels_of(decision->target, false);
    labels.erase("accelerator_type");
    decision->changes_seen.for_each([&](rules::CountChange change, std::uint32_t count) {
      writer.add(text_of(labels), count,
                 {{"direction", trimtab::name(change.direction)}, {"reason", trimtab::name(change.cause)}});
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

void write_compat(const rules::Snapshot& snapshot, std::string& out) {
  for (const std::string& prefix : prefixes_in(snapshot)) {
    for (const CompatGauge& gauge : compat_gauges) {
      const std::string name = prefix + std::string(gauge.suffix);
      FamilyWriter writer({name, "gauge", gauge.help}, out);
      for (const auto& decision : snapshot.decisions) {
        if (decision->counts) {
          writer.add(text_of(decision->policy->compat_labels_of(decision->target, false)),
                     gauge.value(*decision->counts));
        }
      }
    }
    write_changes(snapshot, prefix + "_replica_scaling_total", out);
  }
}

}  // namespace trimtab::exporter
