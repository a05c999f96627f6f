#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/result.h"
#include "core/time.h"
#include "rules/write/write_planner.h"

namespace trimtab::kube {

/// The fields of a Lease.
struct LeaseRecord {
  std::string version;
  std::string holder;
  Duration length{};
  std::string acquired;
  std::string renewed;
  std::int64_t transitions = 0;
};

Result<LeaseRecord> read_lease(std::string_view body);
std::string lease_body(const std::string& name, const LeaseRecord& record);

/// One instance's part in the election of a writer. No clock of another machine is trusted: a Lease expires
/// when this one has seen it unchanged for its length, and its holder stops well before that.
class Election {
 public:
  static constexpr std::chrono::seconds length{15};
  /// From sending a renewal. What is left of the length is for a write that is under way.
  static constexpr std::chrono::seconds term{10};
  static constexpr std::chrono::seconds retry_period{2};

  explicit Election(std::string identity) : identity_(std::move(identity)) {}

  /// Takes in the Lease as it was read, or an empty record if there is none.
  void observe(LeaseRecord record, Instant now);
  /// The record to write, if the Lease is free, expired or this instance's.
  std::optional<LeaseRecord> claim(Moment now) const;
  /// The API server has stored a claim.
  void win(LeaseRecord stored, Instant sent_at, Instant now);
  /// How an attempt has ended; empty if well.
  void note_error(std::string message) { error_ = std::move(message); }
  /// Ends the term. Gives the record that frees the Lease, if it is this instance's.
  std::optional<LeaseRecord> resign();

  bool leads(Instant now) const { return now < term_ends_; }
  rules::Leadership leadership(Instant now) const;
  /// Until the next attempt.
  Duration wait(Instant now) const;
  Instant term_ends() const { return term_ends_; }

 private:
  std::string identity_;
  LeaseRecord seen_;
  Instant expires_ = Instant::min();
  Instant term_ends_ = Instant::min();
  /// Of the last attempt.
  std::string error_;
};

}  // namespace trimtab::kube
