#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "test/promises/recording.h"

namespace trimtab::promises {

using Frames = std::span<const Frame>;

/// One cycle of one workload, with what came before it.
struct Cycle {
  const Recording& recording;
  std::size_t number;
  const Frame& frame;
  /// Every frame before it.
  Frames history;
  /// The last of those, as far back as the same process has had a count for the same workload.
  Frames earlier;
};

struct Property {
  enum class Scope : std::uint8_t {
    every_cycle,
    cycles_with_a_count,
    /// Once a cycle, with the frames of the first variant.
    pool,
  };

  std::string_view name;
  Scope scope;
  /// The test fails if its conditions hold in fewer stories than this percentage. It is about a third of the
  /// lowest that any kind of story gives, which leaves room for the chance in 50 stories.
  int floor_percent;
  /// Gives whether its conditions held, and throws as `RC_ASSERT` does if the promise was broken.
  bool (*check)(const Cycle& cycle);
};

using Properties = std::vector<Property>;

/// For every workload.
Properties common_properties();
/// For those that are no variant of a pool.
Properties target_properties();
/// For stories in which a workload has neighbours.
Properties neighbour_properties();
Properties fleet_properties();
Properties zero_properties();
Properties write_properties();
Properties pool_properties();
Properties forecast_properties();

bool is_bad_data(Trouble trouble);
/// The most that the target's or the pool's forecast has asked for within the longest window; 0 if none has.
Replicas recent_forecast(const Cycle& cycle);
/// Whether the promise about restarts covers the one in this cycle.
bool can_judge_restart(const Cycle& cycle);

}  // namespace trimtab::promises
