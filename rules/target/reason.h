#pragma once

#include <cstdint>

#include "core/enum.h"

namespace trimtab::rules {

BOOST_DEFINE_FIXED_ENUM_CLASS(Reason, std::uint8_t, signal, tolerance, missing_pods, activity, idle,
                              no_signal, starting, scale_down_window, scale_up_window, rate_limit,
                              breaker_hold, breaker_max, breaker_fallback, breaker_webhook, recovery_hold,
                              rollout, idle_wait, min_replicas, max_replicas, parked, paused, at_least,
                              standing_in, awaiting_ready, current_unknown, settling, max_growth, no_effect,
                              probe, guard, budget, skipped, pinned, frozen, forecast, forecast_loading)

}  // namespace trimtab::rules
