#pragma once

#include <cstdint>

#include "core/enum.h"

namespace trimtab {

using Replicas = std::int32_t;

/// The most that a user can ask for.
inline constexpr Replicas most_replicas = 1'000'000;

BOOST_DEFINE_FIXED_ENUM_CLASS(Direction, std::uint8_t, up, down)

}  // namespace trimtab
