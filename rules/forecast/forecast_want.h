#pragma once

#include <optional>

#include "rules/target/readings.h"

namespace trimtab::rules {

/// What the signals want, or more where the forecast does.
Want raised_by_forecast(Want of_signals, const Readings& readings, Replicas last_desired);

}  // namespace trimtab::rules
