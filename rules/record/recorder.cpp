#include "rules/record/recorder.h"

namespace trimtab::rules {
namespace {

/// The series with these labels, or else a lone one, which speaks for all.
std::span<const double> timestamps_for(const Answer& answer, std::string_view labels) {
  return answer.series_count() == 1 ? answer.series(0).values : answer.values_of(labels);
}

Verdict judge_series(const Query& query, std::string_view labels, const QueryAnswer& answered, WallTime now) {
  const std::span<const double> values = answered.value->values_of(labels);
  const std::span<const double> timestamps =
      answered.timestamp != nullptr ? timestamps_for(*answered.timestamp, labels) : std::span<const double>();
  if (auto fault = judge_answer(query, answered, !values.empty(), timestamps, now)) {
    return tl::unexpected(std::move(*fault));
  }
  return breaker::judge(values, query.screen);
}

}  // namespace

Recorder::Memories::iterator Recorder::find_or_add(std::string_view labels) {
  const auto [entry, is_new] = series_.try_emplace(std::string(labels));
  if (is_new) {
    entry->second.labels = std::make_shared<const Labels>(unpack_labels(labels));
  }
  return entry;
}

void Recorder::update_members(const Record& record, const Answer& answer, Instant now) {
  // Both are in the same order, so mostly the next one is the one.
  auto entry = series_.begin();
  for (std::size_t index = 0; index < answer.series_count(); ++index, ++entry) {
    const std::string_view labels = answer.series(index).labels;
    entry = entry != series_.end() && entry->first == labels ? entry : find_or_add(labels);
    entry->second.seen_at = now;
  }
  // One without labels is the whole result. It can read `on_empty` for ever, but only until others come.
  if (const auto whole = series_.find(""); whole != series_.end() && answer.values_of({}).empty()) {
    if (answer.series_count() > 0) {
      series_.erase(whole);
    } else if (record.query.screen.on_empty) {
      whole->second.seen_at = now;
    }
  }
  if (series_.size() > answer.series_count()) {
    std::erase_if(series_, [&](const auto& known) {
      return known.second.seen_at != now && now - known.second.seen_at >= record.hold;
    });
  }
  if (series_.empty() && record.query.screen.on_empty) {
    find_or_add("")->second.seen_at = now;
  }
}

void Recorder::step(const std::shared_ptr<const Record>& record, const QueryAnswer& answered, Moment now) {
  const Answer& answer = *answered.value;
  auto next =
      std::make_shared<Recording>(Recording{.record = record, .time = now, .failure = answer.failure()});
  const Duration elapsed =
      recording_ ? std::min(now.steady - recording_->time.steady, record->interval) : record->interval;
  next->faults_seen = recording_ ? recording_->faults_seen : FaultCounts{};
  const auto count = [&](const Fault& fault) {
    next->faults_seen.at(static_cast<std::size_t>(fault.kind)) += elapsed > Duration::zero() ? 1 : 0;
  };
  if (next->failure) {
    count(*next->failure);
  } else {
    update_members(*record, answer, now.steady);
  }
  next->series.reserve(series_.size());
  for (auto& [labels, memory] : series_) {
    memory.jumps.advance(now.steady, record->interval);
    const Verdict verdict =
        judge_series(record->query, labels, answered, now.wall)
            .and_then([&, &jumps = memory.jumps](double value) {
              return jumps.judge({value, std::nullopt, now.steady, elapsed}, record->jump);
            });
    RecordedSeries& series = next->series.emplace_back(RecordedSeries{memory.labels});
    if (verdict) {
      memory.last_good = *verdict;
      memory.good_at = now.steady;
    } else {
      series.fault = verdict.error();
      if (!next->failure) {
        count(verdict.error());
      }
    }
    series.age = now.steady - memory.good_at;
    series.value = verdict || series.age < record->hold ? memory.last_good : std::nullopt;
  }
  recording_ = std::move(next);
}

}  // namespace trimtab::rules
