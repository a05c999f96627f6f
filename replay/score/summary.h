#pragma once

#include <string>
#include <vector>

#include "render/columns.h"
#include "replay/replay.h"

namespace trimtab::replay {

/// The figures of one target, or of several together.
struct Figures {
  Score policy;
  std::optional<Score> hpa;
  std::optional<Score> tuned_hpa;
  std::optional<Score> actual;
  BreakerTime breaker;
  /// By name, for a pool, which has a cost and no stock HPA.
  std::vector<std::pair<std::string, Score>> variants;

  static Figures of(const Findings& findings);
  static Figures of_all(const Replay& replay);

  void add(const Findings& findings);
  render::Row head() const;
  render::Row row(std::string name, const Score& score) const;
  /// With the head.
  std::vector<render::Row> rows() const;
  std::string breaker_sentence() const;
  /// That, the time with unserved demand, and its worst episode if there is one.
  std::vector<std::string> sentences() const;
};

std::string percent(std::optional<double> share);
std::string minutes_short(const Score& score);
std::string period_sentence(const Period& period);

/// What the figures rest on, and what they cannot show.
std::vector<std::string> assumptions(const Replay& replay);

/// For a terminal.
std::string summary(const Replay& replay);

}  // namespace trimtab::replay
