#include "exporter/metrics/record_gauges.h"

#include <vector>

namespace trimtab::exporter {
namespace {

void write_record_faults(const rules::Recording& recording, const FamilySamples& faults) {
  for (std::size_t kind = 0; kind < recording.faults_seen.size(); ++kind) {
    if (const auto count = recording.faults_seen.at(kind); count > 0) {
      faults.add(count, {{"record", recording.record->name}, {"fault", enum_names<FaultKind>.at(kind)}});
    }
  }
}

}  // namespace

void write_records(const rules::Snapshot& snapshot, SampleSink& sink) {
  std::vector<FamilySamples> values;
  values.reserve(snapshot.recordings.size());
  for (const auto& recording : snapshot.recordings) {
    values.emplace_back(sink,
                        Family{recording->record->name, "gauge", "A query's result, screened by Trimtab."},
                        recording->series.size());
  }
  const FamilySamples ages(
      sink, {"trimtab_record_age_seconds", "gauge", "For how long a series has kept its last good value."},
      0);
  const FamilySamples faults(
      sink, {"trimtab_record_faults_total", "counter", "Readings of a record that were judged faulty."}, 0);
  for (std::size_t index = 0; index < values.size(); ++index) {
    const rules::Recording& recording = *snapshot.recordings[index];
    for (const rules::RecordedSeries& series : recording.series) {
      if (series.value) {
        sink.begin_subject({}, *series.labels);
        values[index].add(*series.value);
        ages.add(to_seconds(series.age), {{"record", recording.record->name}});
      }
    }
    sink.begin_subject({}, {});
    write_record_faults(recording, faults);
  }
}

}  // namespace trimtab::exporter
