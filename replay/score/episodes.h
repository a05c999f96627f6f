#pragma once

#include <string>
#include <vector>

#include "replay/score/score.h"

namespace trimtab::replay {

/// The worst few, each with a button that zooms the chart beside it. Empty if there are none.
std::string worst_episodes_html(std::vector<Episode> episodes);

}  // namespace trimtab::replay
