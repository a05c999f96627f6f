#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "rules/observation/answer.h"
#include "rules/policy/rule.h"

namespace trimtab::rules {

/// The query of a saturation signal has several series for each pod, which this label tells apart.
namespace pod_reading {
inline constexpr std::string_view label = "trimtab_reading";
inline constexpr std::string_view kv = "kv";
inline constexpr std::string_view kv_peak = "kv_peak";
inline constexpr std::string_view waiting = "waiting";
inline constexpr std::string_view waiting_peak = "waiting_peak";
inline constexpr std::string_view running = "running";
/// These three are rates.
inline constexpr std::string_view prompt = "prompt";
inline constexpr std::string_view generated = "generated";
inline constexpr std::string_view finished = "finished";
/// Not of a pod: where the selector matches nothing, the values that its labels do have.
inline constexpr std::string_view offered = "offered";
}  // namespace pod_reading

/// What one pod of an LLM server exports, over all its engines.
struct EnginePod {
  struct Load {
    double kv = 0;
    double waiting = 0;
  };

  Load now;
  Load peak;
  double running = 0;
  /// Those that matter to its role, a second. Absent without counters, or until they have two samples.
  std::optional<double> tokens;
  /// A second too: the generated ones among those, and the requests that have finished.
  double generated = 0;
  double finished = 0;
};

/// Where a variant stands, as far as its pods' series are concerned.
struct VariantFacts {
  Replicas current;
  Replicas ready;
  /// Of one replica, in parts.
  double size;
};

struct VariantPods {
  /// Those with good values, and no more than are ready.
  std::vector<EnginePod> pods;
  /// Ready ones without.
  double silent = 0;
  /// Of one pod, in parts.
  double size = 0;
};

/// For each variant, or why no ready pod has good values.
tl::expected<std::vector<VariantPods>, Fault> read_engine_pods(const Answer& answer,
                                                               const Saturation& settings,
                                                               std::span<const Variant> variants,
                                                               std::span<const VariantFacts> facts);

}  // namespace trimtab::rules
