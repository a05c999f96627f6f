#pragma once

#include <filesystem>
#include <vector>

#include "config/document/problem.h"
#include "replay/rule_test/rule_test.h"

namespace trimtab::replay {

/// Gives every problem at once, those of the configuration that it names included.
tl::expected<std::vector<RuleTest>, config::Problems> load_tests(const std::filesystem::path& path);

}  // namespace trimtab::replay
