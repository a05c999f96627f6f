#pragma once

#include <string>
#include <vector>

#include "replay/explain/narrowing.h"
#include "replay/explain/timeline.h"

namespace trimtab::replay {

/// The watched workloads, as nearly as they can be known for a past time.
struct PastWorkloads {
  Workloads workloads;
  /// Sentences on those that Kubernetes did not tell of, or whose counts were not recorded.
  std::vector<std::string> assumptions;
};

/// Makes them of those that Kubernetes has now. One that it does not tell of gets a bare stand-in, if its
/// count was recorded. Fails where the decision in `cycle` needs more than that, or pods that are gone.
Result<PastWorkloads> past_workloads(const Narrowed& narrowed, Workloads present, const Timeline& timeline,
                                     WallTime cycle);

}  // namespace trimtab::replay
