#pragma once

#include <cstdint>
#include <optional>

#include "rules/observation/observation.h"
#include "rules/target/history.h"
#include "rules/target/readings.h"

namespace trimtab::rules {

enum class Activity : std::uint8_t { unknown, idle, busy };

Replicas round_up(double replicas);
/// None if the policy has no `ready`, or it cannot be read.
std::optional<Replicas> ready_count(const Readings& readings);
double tolerance_of(const Signal& signal, const Shaping& shaping);

/// The count that the signal at `index` asks for, tolerance included. None if it has no value, or lacks a
/// ready count. `pool` is null for a target.
std::optional<Want> wanted_by(const Readings& readings, std::size_t index, const History& history,
                              const OfPool* pool);

/// Whether there is work, from the readings and their wants.
Activity activity_of(const Readings& readings);

/// The highest of the wants, or what idleness and activity call for where zero is allowed. None if no signal
/// has a value.
std::optional<Want> recommend(const Readings& readings, const History& history);

}  // namespace trimtab::rules
