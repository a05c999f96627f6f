#include "exporter/freshness.h"

#include "render/words.h"

namespace trimtab::exporter {

// One interval until the next cycle, one that a late cycle skips, and one for a query that times out.
Duration longest_gap(Duration interval) {
  return (3 * interval) + std::chrono::seconds(5);
}

Result<void> check_fresh(Instant time, Duration interval, Instant now) {
  if (now - time > longest_gap(interval)) {
    return fail("the last one is {} old",
                format_duration(std::chrono::floor<std::chrono::seconds>(now - time)));
  }
  return {};
}

Result<Replicas> fresh_desired(const rules::Decision& decision, Instant now) {
  if (!decision.counts || decision.paused || decision.policy->shadow) {
    return fail("{}: {}", decision.target.path(), render::sentence(decision));
  }
  if (const auto fresh = check_fresh(decision.time.steady, decision.policy->interval, now); !fresh) {
    return fail("{}: no fresh decision; {}", decision.target.path(), fresh.error().message);
  }
  return decision.counts->desired;
}

std::optional<std::string> doubt_of_absence(const rules::Snapshot& snapshot, bool ready,
                                            std::string_view name_space) {
  if (!ready) {
    return "the first cycle has not ended";
  }
  const rules::UnknownFleet* fleet = snapshot.unknown_fleet_in(name_space);
  return fleet != nullptr ? std::optional(render::unknown_fleet_line(*fleet)) : std::nullopt;
}

}  // namespace trimtab::exporter
