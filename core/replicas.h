#pragma once

#include <cstdint>

namespace trimtab {

using Replicas = std::int32_t;

/// The most that a user can ask for.
inline constexpr Replicas most_replicas = 1'000'000;

enum class Direction : std::uint8_t { up, down };

}  // namespace trimtab
