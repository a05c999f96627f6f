#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rules/target/decision.h"

namespace trimtab::render {

/// As much of a decision as Trimtab's gauges tell.
struct Gist {
  /// Replicas, or for a pool units of capacity. Absent until a count has been read.
  std::optional<double> desired;
  std::string reason;
  /// A pool has no gauge of it.
  std::optional<breaker::State> breaker;

  static Gist of(const rules::Decision& decision);
  /// A breaker's state that either lacks is not compared.
  bool matches(const Gist& other) const;
};

/// What one instance published in one cycle.
struct Publication {
  std::string job;
  std::string instance;
  WallTime cycle;
  Gist said;
  /// Of the same cycle, if the reconstruction has that.
  std::optional<Gist> reconstructed;

  std::optional<bool> agrees() const {
    return reconstructed ? std::optional(said.matches(*reconstructed)) : std::nullopt;
  }
};

/// A past decision, made again from what Prometheus recorded.
struct Reconstruction {
  rules::Decision decision;
  /// For each instance, that of the decision's cycle, or else the last before it that was recorded.
  std::vector<Publication> published;
  /// Whole sentences.
  std::vector<std::string> assumptions;
};

/// `10.0.0.7:9789 published 10 (signal, breaker closed) for the cycle at 2026-01-02T03:04:00Z`
std::string describe_publication(const Publication& published);
/// The decision's `explanation`, then what was published and what was assumed. A difference comes first.
std::string reconstruction_text(const Reconstruction& reconstruction);

}  // namespace trimtab::render
