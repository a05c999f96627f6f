#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "rules/answer.h"
#include "rules/policy/policy.h"
#include "rules/pool/pool.h"
#include "rules/record/recorder.h"
#include "rules/snapshot.h"
#include "rules/target/target.h"
#include "rules/warm_start.h"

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

/// A cycle that a target's webhook is to hear of.
struct WebhookEvent {
  enum class Kind : std::uint8_t { opened, open, closed };
  BOOST_DESCRIBE_NESTED_ENUM(Kind, opened, open, closed)

  Kind kind;
  Snapshot::Entry decision;
};

/// What is worth telling about one call. A steady target is in none of the lists.
struct Report {
  std::vector<Change> changes;
  std::vector<Clash> clashes;
  std::vector<TargetId> retired;
  std::vector<WebhookEvent> webhooks;
  /// `Engine::end_write` has to hear how each went.
  std::vector<WriteOrder> writes;
  /// Between cycles: some decision has been replaced.
  bool revised = false;
};

/// No fleet takes on a target beyond this many in all.
inline constexpr std::size_t most_targets = 250'000;

/// Knows which targets exist and which rule governs each, and runs their cycles.
class Engine {
 public:
  /// Replaces the rules. Targets keep their state under whichever new rule claims them, and are held while
  /// a fleet cannot tell whether it does.
  void configure(const Policy& policy);

  /// Whether a signal of the job is faulty, and has a fallback query that is worth waiting for.
  bool needs_standby(std::size_t job, const Answers& answers, Moment now) const;
  /// For the job's targets that are new and could have a past. Asking a second time gives none.
  std::optional<WarmStart> begin_refill(std::size_t job, const Answers& answers, Moment now);
  /// Call just before deciding the job.
  void adopt(WarmStart refill);

  /// Runs one cycle of one of the policy's jobs. They may come in any order that `Policy::prerequisites`
  /// allows.
  Report decide(std::size_t job, const Answers& answers, Moment now, const Amend& amend = {});
  /// Takes in the answer of a target's or pool's webhook, or the lack of one.
  void advise(const TargetId& target, std::optional<Replicas> advice);
  /// Call when every job has been decided: retires the targets that no rule has claimed.
  Report end_cycle(Moment now);

  /// Replaces what is known of the workloads of a job that watches. Until then, nothing is.
  Report see(std::size_t job, WorkloadCache watched, Instant now);
  /// The same for one of them, which is null if it has gone. A changed count is acted on at once.
  Report notice(std::size_t job, const TargetId& target, std::shared_ptr<const WorkloadFacts> workload,
                Instant now);
  const WorkloadCache& watched(std::size_t job) const { return groups_.at(job).watched; }
  /// An engine that is never told of this orders no write.
  Report lead(Leadership leadership, Instant now);
  Report end_write(const TargetId& target, const WriteResult& result, Instant now);

  std::shared_ptr<const Snapshot> snapshot() const;
  /// How many matches of fleets are overruled by an earlier fleet.
  std::size_t clashes() const;
  /// How many are left out because of `most_targets`.
  std::size_t refused() const;

 private:
  struct Slot {
    Target target;
    /// The index of its rule. It has none between a reload and the first rule's claim.
    std::optional<std::size_t> owner;
    /// For how long `current` has answered without it.
    Duration missing_for{};
  };
  using Slots = std::map<TargetId, Slot>;

  struct Group {
    std::shared_ptr<const Rule> rule;
    /// In the order of the snapshot, so that a cycle walks through memory in a line.
    std::vector<Slots::iterator> members;
    std::size_t refused = 0;
    WorkloadCache watched;
    std::set<TargetId> lost_to_other_fleets;
    /// Why a fleet cannot yet tell which targets are its own, if it cannot.
    std::optional<Fault> doubt;
    /// Its `current` came with the last reload, and has never had a series.
    bool untried = false;
    /// It has not had a cycle since the last reload, or only blind ones.
    bool fresh = true;

    bool is_blind() const { return rule->watch && watched.lost; }
  };

  void configure_records(const Policy& policy);
  bool has_room_for(const TargetId& target) const;
  void assign(Slots::iterator slot, std::size_t owner);
  /// The targets of the group that the engine has never decided.
  std::vector<TargetId> newcomers(const Group& group, const Inputs& inputs) const;
  void carry_over(const Group& old_fleet);
  void follow_census(std::size_t fleet, const Inputs& inputs, Report& report);
  static void update_doubt(Group& fleet, const Inputs& inputs, bool has_none);
  void discover(std::size_t fleet, const Inputs& inputs, Report& report);
  void contest(Slots::iterator slot, std::size_t fleet, Report& report);
  /// Gives the number of members that are not missing.
  std::size_t forget_missing(Group& fleet, const Inputs& inputs, Report& report);
  void hold_unclaimed(const Fault& doubt, Moment now, Report& report);

  static bool forgotten(Slot& slot, const Rule& rule, Moment now);
  void run_cycle(Slots::value_type& entry, const Inputs& inputs, Report& report);
  /// Plans the write of a target that has just had its cycle, and tells of what is new since `before`.
  void follow_up(Slots::value_type& entry, Snapshot::Entry before, const Inputs& inputs, Report& report);
  void run_pool_cycle(std::size_t job, const Answers& answers, Moment now, const Amend& amend,
                      Report& report);
  std::span<const Group> variants_of(std::size_t pool) const;
  std::optional<WarmStart> begin_pool_refill(std::size_t job);
  /// The desired replicas or units of what the rule's `at_least` is of.
  std::optional<double> source_count(const Rule& rule, const TargetId& target) const;
  /// Between cycles.
  void reconsider(Slots::value_type& entry, Instant now, Report& report);
  void plan_write(Slots::value_type& entry, const WorkloadCache& watched, Instant now, Report& report);

  Slots slots_;
  std::map<TargetId, Pool> pools_;
  std::vector<Group> groups_;
  std::vector<std::pair<std::shared_ptr<const Record>, Recorder>> recorders_;
  std::optional<Leadership> leadership_;
  bool has_unclaimed_ = false;
};

}  // namespace trimtab::rules
