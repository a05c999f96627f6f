#pragma once

#include <span>
#include <string_view>

#include "rules/observation/answer.h"
#include "rules/policy/rule.h"

namespace trimtab::rules {

/// The query of a saturation signal has up to five series for each pod, which this label tells apart.
namespace pod_reading {
inline constexpr std::string_view label = "trimtab_reading";
inline constexpr std::string_view kv = "kv";
inline constexpr std::string_view kv_peak = "kv_peak";
inline constexpr std::string_view waiting = "waiting";
inline constexpr std::string_view waiting_peak = "waiting_peak";
inline constexpr std::string_view running = "running";
inline constexpr std::chrono::minutes peak_period{1};
}  // namespace pod_reading

struct SaturationEstimate {
  /// The capacity that the load needs, in parts.
  double needed;
  /// The pods that report are short of room.
  bool saturated;
};

/// `ready` is for each variant. With `just_grown`, the peaks are from before the load was spread, and cause
/// no scale-up.
tl::expected<SaturationEstimate, Fault> estimate_saturation(const Answer& answer, const Saturation& settings,
                                                            std::span<const Variant> variants,
                                                            std::span<const Replicas> ready, bool just_grown);

}  // namespace trimtab::rules
