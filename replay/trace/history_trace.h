#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>

#include "query/history_piece.h"
#include "replay/trace/trace.h"

namespace trimtab::replay {

/// A trace from the history of the rules' Prometheus servers. It is fetched one bounded piece at a time as it
/// is first played, and kept, so that playing it again asks nothing. Only beyond `most_kept` is a piece let
/// go. Several threads may play it at once.
class HistoryTrace : public Trace {
 public:
  /// Reads all of the plan's requests for a period of at most 1,024 cycles.
  using Fetch =
      std::function<tl::expected<query::HistoryPiece, Fault>(const query::Plan& plan, const Period& period)>;

  /// Series times cycles. A week at 15 s of a target with five queries is within it.
  static constexpr std::size_t most_kept = 250'000;

  enum class Keep : std::uint8_t {
    some,
    /// A period of over `most_for_all` is refused.
    all,
  };
  static constexpr std::size_t most_for_all = 1'500'000;

  HistoryTrace(rules::Rules rules, Workloads workloads, Fetch fetch, Keep keep = Keep::some)
      : rules_(std::move(rules)),
        workloads_(std::move(workloads)),
        plan_(rules_),
        fetch_(std::move(fetch)),
        keep_(keep) {}

  const rules::Rules& rules() const override { return rules_; }
  Workloads workloads() const override { return workloads_; }
  bool is_history() const override { return true; }
  Result<void> play(const Period& period, const OnFrame& on_frame) override;
  void teach(rules::LoadHistory& history) override;

 private:
  /// One that has the first cycle of `rest`.
  Result<query::HistoryPiece> piece_for(const Period& rest);

  rules::Rules rules_;
  Workloads workloads_;
  query::Plan plan_;
  Fetch fetch_;
  Keep keep_;
  std::mutex mutex_;
  /// By the time of their last cycle.
  std::map<WallTime, query::HistoryPiece> pieces_;
  std::size_t kept_ = 0;
  /// How many cycles to ask for next, and the most that has not been refused.
  std::int64_t length_ = 1;
  std::int64_t ceiling_ = query::cycles_in_a_piece(1);
};

}  // namespace trimtab::replay
