#include "exporter/metrics/record_gauges.h"

#include "exporter/metrics/exposition.h"

namespace trimtab::exporter {
namespace {

using rules::Recording;

void for_each_value(const Recording& recording, const auto& visit) {
  for (const rules::RecordedSeries& series : recording.series) {
    if (!series.value) {
      continue;
    }
    std::string labels;
    for (const auto& [name, value] : series.labels) {
      append_label(labels, {name, value});
    }
    visit(labels, *series.value, series.age);
  }
}

void write_faults(const Recording& recording, FamilyWriter& writer) {
  for (std::size_t kind = 0; kind < recording.faults_seen.size(); ++kind) {
    if (const auto count = recording.faults_seen.at(kind); count > 0) {
      writer.add("", count, {{"record", recording.record->name}, {"fault", enum_names<FaultKind>.at(kind)}});
    }
  }
}

}  // namespace

void write_records(const rules::Snapshot& snapshot, std::string& out) {
  for (const auto& recording : snapshot.recordings) {
    FamilyWriter writer({recording->record->name, "gauge", "A query's result, screened by Trimtab."}, out);
    for_each_value(*recording,
                   [&](const std::string& labels, double value, Duration) { writer.add(labels, value); });
  }
  FamilyWriter ages(
      {"trimtab_record_age_seconds", "gauge", "For how long a series has kept its last good value."}, out);
  for (const auto& recording : snapshot.recordings) {
    for_each_value(*recording, [&](const std::string& labels, double, Duration age) {
      ages.add(labels, to_seconds(age), {{"record", recording->record->name}});
    });
  }
  FamilyWriter faults(
      {"trimtab_record_faults_total", "counter", "Readings of a record that were judged faulty."}, out);
  for (const auto& recording : snapshot.recordings) {
    write_faults(*recording, faults);
  }
}

}  // namespace trimtab::exporter
