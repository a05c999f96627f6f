#pragma once

#include <string>
#include <vector>

#include "render/reconstruction.h"
#include "replay/explain/narrowing.h"

namespace trimtab::replay {

/// A sentence for each thing that Prometheus cannot tell about the decision. `began` is the first cycle that
/// was run.
std::vector<std::string> assumptions_of(const render::Reconstruction& reconstruction,
                                        const Narrowed& narrowed, WallTime began);

}  // namespace trimtab::replay
