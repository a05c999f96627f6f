#pragma once

#include <span>
#include <vector>

#include "rules/pool/mix.h"
#include "rules/pool/share.h"

namespace trimtab::rules {

/// Where one variant stands.
struct Supply {
  /// With its bounds in force.
  Offer offer;
  Replicas last_desired = 0;
  /// Its count, drift aside.
  Replicas running = 0;
  Replicas current = 0;
  Replicas ready = 0;
  /// It has replicas that stay unready.
  bool stuck = false;
  /// Its count cannot be written, or cannot be read.
  bool refused = false;
  /// It has stayed above its share.
  bool lingers = false;
  /// It is not yet known what its replicas carry, so no others go for them.
  bool unproven = false;
};

struct Demand {
  Capacity desired;
  /// As much of that as something has asked for. The rest is capacity that was found running: it may keep
  /// replicas, but adds none, since it can count the same demand twice.
  Capacity needed;
  /// No replica may go.
  bool held;
  /// The pool's own minimum.
  Capacity least;
  /// However little that saves over the mix that is running.
  bool takes_the_cheapest = false;
};

/// Shares a pool's demand out. It depends on nothing but the present counts, so instances that have seen
/// different pasts still agree.
std::vector<Share> allocate(const Demand& demand, std::span<const Supply> supplies);

}  // namespace trimtab::rules
