#pragma once

#include <string>
#include <string_view>

#include "replay/replay.h"

namespace trimtab::replay {

inline constexpr std::string_view csv_header = "time,target,current,desired,breaker,reason\n";

std::string csv_row(const rules::Decision& decision);

/// The replay has to be a detailed one.
std::string replay_json(const Replay& replay);

}  // namespace trimtab::replay
