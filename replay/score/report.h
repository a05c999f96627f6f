#pragma once

#include <string>

#include "replay/replay.h"

namespace trimtab::replay {

/// One HTML file that needs no other. The replay has to be a detailed one.
std::string report(const Replay& replay);

}  // namespace trimtab::replay
