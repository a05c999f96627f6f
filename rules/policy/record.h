#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "breaker/jump.h"
#include "rules/policy/query.h"

namespace trimtab::rules {

/// One `[[record]]` of the configuration.
struct Record {
  std::string name;
  /// For series without a `namespace` label.
  std::optional<std::string> name_space;
  Query query;
  breaker::JumpSettings jump;
  Duration hold = std::chrono::minutes(5);
  Duration interval = std::chrono::seconds(15);

  bool operator==(const Record&) const = default;
};

}  // namespace trimtab::rules
