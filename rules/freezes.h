#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/time.h"

namespace trimtab::rules {

/// Until when nothing scales down.
struct Freezes {
  /// By namespace. The empty one stands for all.
  std::map<std::string, WallTime, std::less<>> ends;

  /// None unless one is in force.
  std::optional<WallTime> end_for(std::string_view name_space, WallTime now) const {
    if (ends.empty()) {
      return std::nullopt;
    }
    WallTime latest = now;
    for (const std::string_view key : {std::string_view(), name_space}) {
      if (const auto found = ends.find(key); found != ends.end()) {
        latest = std::max(latest, found->second);
      }
    }
    return latest > now ? std::optional(latest) : std::nullopt;
  }
  bool operator==(const Freezes&) const = default;
};

}  // namespace trimtab::rules
