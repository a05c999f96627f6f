#pragma once

#include <optional>
#include <string>

#include "core/time.h"
#include "kube/election/lease_record.h"
#include "rules/write/write_planner.h"

namespace trimtab::kube {

/// One instance's part in the election of a writer. No clock of another machine is trusted: a Lease expires
/// when this one has seen it unchanged for its length, and its holder stops well before that.
///
/// A holder that cannot read a source says so on the Lease. An instance that can read it asks to succeed, and
/// the holder makes the Lease over to it.
class Election {
 public:
  static constexpr std::chrono::seconds length{15};
  /// From sending a renewal. What is left of the length is for a write that is under way.
  static constexpr std::chrono::seconds term{10};
  static constexpr std::chrono::seconds retry_period{2};

  explicit Election(std::string identity) : identity_(std::move(identity)) {}

  /// Takes in the Lease as it was read, or an empty record if there is none.
  void observe(LeaseRecord record, Instant now);
  /// The record to write, if there is one: a claim if the Lease is free, expired or this instance's; a
  /// handover, which ends the term at once; or a request for one.
  std::optional<LeaseRecord> claim(Moment now);
  /// The API server has stored that.
  void win(LeaseRecord stored, Instant sent_at, Instant now);
  /// How an attempt has ended; empty if well.
  void note_error(std::string message) { error_ = std::move(message); }
  /// Ends the term. Gives the record that frees the Lease, if it is this instance's.
  std::optional<LeaseRecord> resign();

  Sight& sight() { return sight_; }
  bool leads(Instant now) const { return now < term_ends_; }
  rules::Leadership leadership(Instant now) const;
  /// Until the next attempt.
  Duration wait(Instant now) const;
  Instant term_ends() const { return term_ends_; }

 private:
  LeaseRecord given_to(const std::string& holder, Moment now) const;

  std::string identity_;
  Sight sight_;
  LeaseRecord seen_;
  Instant expires_ = Instant::min();
  Instant term_ends_ = Instant::min();
  /// Of the last attempt.
  std::string error_;
};

}  // namespace trimtab::kube
