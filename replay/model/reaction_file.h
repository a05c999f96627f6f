#pragma once

#include <filesystem>

#include "config/document/section.h"
#include "replay/model/reaction.h"

namespace trimtab::replay {

Reaction read_reaction(config::Section section);

/// From a TOML file with the same keys. The error has every problem.
Result<Reaction> load_reaction(const std::filesystem::path& path);

}  // namespace trimtab::replay
