#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rules/policy/rule.h"
#include "rules/snapshot.h"
#include "rules/write/write_planner.h"

namespace trimtab::rules {

/// A target whose counts, breaker state, deferral, annotations or trouble with writing are not what they
/// were.
struct Change {
  /// Null for a new target.
  Snapshot::Entry before;
  Snapshot::Entry after;
};

/// A target that two fleets match, with the origins of their rules.
struct Clash {
  TargetId target;
  std::string winner;
  std::string loser;
};

/// A cycle that the webhook of a target or pool is to hear of.
struct WebhookEvent {
  enum class Kind : std::uint8_t { opened, open, closed };
  BOOST_DESCRIBE_NESTED_ENUM(Kind, opened, open, closed)

  Kind kind;
  Snapshot::Entry decision;
};

/// What is worth telling about one call of the engine. A steady target is in none of the lists.
struct Report {
  std::vector<Change> changes;
  std::vector<Clash> clashes;
  std::vector<TargetId> retired;
  std::vector<WebhookEvent> webhooks;
  /// `Engine::end_write` has to hear how each went, unless it is cancelled.
  std::vector<WriteOrder> writes;
  /// Targets whose write is no longer wanted, because their rule has changed or has lost the workload.
  std::vector<TargetId> cancelled_writes;
  /// Rules for which `Engine::begin_load_history` has something.
  std::vector<RuleId> wants_load_history;
  /// Between cycles: some decision has been replaced.
  bool revised = false;

  /// Each takes the decision before, which may be null, and the one that replaces it.
  void add_cycle(Snapshot::Entry before, const Snapshot::Entry& after);
  void add_revision(Snapshot::Entry before, const Snapshot::Entry& after);
};

/// Each is true if `after` has such trouble and `before`, which may be null, had none or another.
bool new_write_trouble(const Decision* before, const Decision& after);
bool new_annotation_problems(const Decision* before, const Decision& after);

/// Each is true if one has begun, changed or ended.
bool new_pin(const Decision* before, const Decision& after);
bool new_freeze(const Decision* before, const Decision& after);

}  // namespace trimtab::rules
