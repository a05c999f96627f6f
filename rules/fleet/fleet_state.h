#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "core/fault.h"
#include "core/target_id.h"
#include "rules/target/state.h"

namespace trimtab::rules {

/// What a fleet remembers about which targets are its own.
struct FleetState {
  enum class Ceded : std::uint8_t { quietly, in_a_reported_clash };

  /// Targets that it lists, but that another rule has.
  std::map<TargetId, Ceded> ceded;
  /// How many it listed in its last cycle, and how many of those found no room.
  std::size_t listed = 0;
  std::size_t refused = 0;
  /// Why it cannot tell which targets are its own, if it cannot.
  std::optional<Fault> discovery_error;
  bool never_had_series = true;
  /// No query or watch has yet said which targets it has, not even that it has none.
  bool is_unknown = true;
  /// From a warm start, for the targets that it takes on in this cycle.
  std::map<TargetId, TargetState> warmed;
};

}  // namespace trimtab::rules
