#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "replay/tune/tune.h"

namespace trimtab::replay {

enum class Dialect : std::uint8_t { toml, yaml };

/// What has been found, and what that rests on.
std::vector<std::string> verdict(const Tuning& tuning);
/// Of the later part, with a head.
std::vector<render::Row> later_rows(const Tuning& tuning);
/// To paste into a `[[target]]`, or into an Autoscaler's `spec`.
std::string chosen_settings(const Tuning& tuning, Dialect dialect);
/// All of those, with what is no setting as comments.
std::string advice(const Tuning& tuning, Dialect dialect);

/// One HTML file, with the curve of cost against unserved demand.
std::string tuning_report(const Tuning& tuning, Dialect dialect);

}  // namespace trimtab::replay
