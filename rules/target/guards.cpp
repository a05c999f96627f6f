#include "rules/target/guards.h"

#include <chrono>

namespace trimtab::rules {
namespace {

/// A gap must not release a brake, and a query that stays broken must not stop scale-ups for good.
constexpr std::chrono::minutes longest_blind_brake(2);

/// A series such as `up` goes when its target does, which is just what a lower bound is there to notice.
bool has_lost_its_series(const Guard& guard, const Reading& reading, const Reading* earlier, Pods pods) {
  return guard.bounds.below && guard.blocks != Guard::Blocks::scale_up &&
         is_fault(reading.verdict, FaultKind::empty) && pods != Pods::none && earlier != nullptr &&
         earlier->seen;
}

Reading read_guard(const Guard& guard, const Verdict& observed, const Reading* earlier, Pods pods) {
  Verdict verdict =
      guard.blocks == Guard::Blocks::scale_up ? observed : breaker::judge_guard(observed, guard.bounds);
  const ReadingStatus if_fault = has_no_data(verdict) ? ReadingStatus::absent : ReadingStatus::faulty;
  Reading reading = make_reading(guard.name, std::move(verdict), if_fault);
  reading.is_about_load = guard.blocks == Guard::Blocks::scale_down;
  reading.seen = observed.has_value() || (pods != Pods::none && earlier != nullptr && earlier->seen);
  if (has_lost_its_series(guard, reading, earlier, pods)) {
    reading.status = ReadingStatus::faulty;
    reading.verdict.error().detail =
        "its query returned a series before, and returns none now; if that is expected, set `on_empty`";
  }
  return reading;
}

}  // namespace

void read_guards(const Screening& screening, Pods pods, std::vector<GuardMemory>& memories) {
  Readings& next = screening.next;
  const std::vector<Guard>& guards = next.policy->guards;
  memories.resize(guards.size());
  for (std::size_t index = 0; index < guards.size(); ++index) {
    const Guard& guard = guards[index];
    const auto& [observed, timestamp] = screening.observation.guards[index];
    const Reading* earlier =
        screening.previous != nullptr ? screening.previous->find_check(guard.name) : nullptr;
    Reading& reading = next.checks.emplace_back(read_guard(guard, observed, earlier, pods));
    GuardMemory& memory = memories[index];
    memory.read_at = observed ? next.time.steady : memory.read_at;
    reading.weight = memory.clock.weigh(
        {observed, timestamp, next.time.steady, next.policy->interval, guard.query.scrape_interval});
    const bool still_brakes =
        earlier != nullptr && earlier->brakes && next.time.steady - memory.read_at <= longest_blind_brake;
    reading.brakes = guard.blocks != Guard::Blocks::scale_down &&
                     (observed ? !breaker::judge_guard(observed, guard.bounds) : still_brakes);
    screening.follow(reading, earlier);
  }
}

}  // namespace trimtab::rules
