#pragma once

#include <optional>

#include "query/history_piece.h"
#include "query/plan.h"
#include "query/request.h"
#include "rules/forecast/load_history.h"

namespace trimtab::query {

/// Says which piece of a load's history to ask for next, and has each learned. It sends nothing itself.
class LoadReader {
 public:
  explicit LoadReader(rules::LoadHistory history);

  /// Its requests are those of the one rule that `needs` is of.
  const Plan& plan() const { return plan_; }
  const Plan::Needs& needs() const { return plan_.needs(history_.rule().id); }
  /// None when it has ended.
  std::optional<Steps> next() const;
  /// One of these follows each `next`.
  void take(const HistoryPiece& piece);
  void refuse(const Fault& fault);

  rules::LoadHistory& history() { return history_; }

 private:
  rules::LoadHistory history_;
  Plan plan_;
  rules::Minute next_;
  /// How many minutes to ask for, and the most that have not been refused.
  int length_;
  int ceiling_ = cycles_in_a_piece(1);
  /// The last piece had no answer.
  bool was_unreachable_ = false;
};

}  // namespace trimtab::query
