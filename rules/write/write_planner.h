#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "rules/target/decision.h"
#include "rules/target/history.h"

namespace trimtab::rules {

/// Whether this instance is the one that may write.
struct Leadership {
  enum class Role : std::uint8_t { leader, standby, unknown };

  Role role = Role::unknown;
  /// The holder of the Lease, or why it is not known.
  std::string detail;
  /// The Lease is about to be read for the first time, which is no trouble yet.
  bool is_awaited = false;

  bool operator==(const Leadership&) const = default;
};

struct WriteOrder {
  TargetId target;
  /// The write is void if the workload is no longer like this.
  std::shared_ptr<const WorkloadFacts> workload;
  Replicas count;
  /// The count rests on the workload's Temporal state.
  bool heeds_version_state = false;
  /// Its last write was a costly failure.
  bool is_retry = false;
};

struct WriteResult {
  enum class Outcome : std::uint8_t {
    written,
    /// It was void before it could be made, which is no error.
    overtaken,
    failed,
    /// It was never sent, since others hung. That is an error, but not its own.
    crowded_out,
  };

  Outcome outcome;
  WriteError error = WriteError::refused;
  std::string message;
  /// It failed in a way that ties up the API server, or that says it is overloaded.
  bool is_costly = false;
  std::uint32_t conflicts = 0;
};

/// The HPA of the workload, if it has just one and that follows this very target.
const Autoscaler* own_hpa(const Readings& readings);

/// When one target's count is written. It keeps out of fights: with an HPA, and with whatever overwrites it.
class WritePlanner {
 public:
  /// In any such period, one field manager draws at most so many writes.
  static constexpr std::chrono::minutes contest_period{10};
  static constexpr std::size_t most_overwritten = 3;

  struct Surroundings {
    const WorkloadCache& workloads;
    const Leadership& leadership;
    Instant now;
  };

  /// Who set the count of the workload.
  Author author_of(const Readings& readings, const Counts& before) const;
  /// Takes in the decision's `change`. `before` is of the decision that it follows.
  void observe(const Decision& decision, const Counts& before, Instant now);
  /// Lets a write that has had no effect be tried again. One that keeps hanging waits for more of these.
  void begin_cycle();
  /// The count to write now, if there is one. `end` has to follow, before it gives another.
  std::optional<Replicas> plan(const Decision& decision, const Surroundings& surroundings);
  void end(const WriteResult& result);

  /// The decided move is known not to be written, by this instance or another.
  bool blocked() const;
  bool has_failed() const { return failures_ > 0; }
  bool under_way() const { return under_way_; }
  const WriteStatus& status() const { return status_; }

 private:
  struct Finding {
    WriteState state;
    std::string detail;
  };
  struct Overwrite {
    Instant time;
    std::string manager;
  };

  /// What makes a write needless or wrong, whoever would make it.
  std::optional<Finding> reason_not_needed(const Decision& decision, Replicas goal) const;
  /// What keeps this instance from making one that is due.
  std::optional<Finding> reason_blocked(const Decision& decision, const Surroundings& surroundings) const;
  void set(Finding finding, const Counts& counts);

  WriteStatus status_;
  Leadership::Role role_ = Leadership::Role::unknown;
  bool under_way_ = false;
  /// Costly ones in a row, and the cycles that have begun since the last.
  int failures_ = 0;
  int cycles_since_failure_ = 0;
  /// This cycle has been counted as withheld.
  bool counted_ = false;
  /// The facts on which the last write of this cycle was ordered.
  std::shared_ptr<const WorkloadFacts> basis_;
  /// From and to, until the count changes. Even one that seemed to fail may yet show.
  std::optional<std::pair<Replicas, Replicas>> last_order_;
  /// Set if the last change was a write, by this instance or another.
  std::optional<Instant> written_at_;
  /// The last change was another's.
  bool drifted_ = false;
  /// What was desired when the target's own HPA made the last change.
  std::optional<Replicas> left_to_hpa_at_;
  /// A desired count that has been written again after such a move.
  std::optional<Replicas> insisted_on_;
  std::vector<Overwrite> overwrites_;
};

}  // namespace trimtab::rules
