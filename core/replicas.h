#pragma once

#include <cstdint>

namespace trimtab {

using Replicas = std::int32_t;

enum class Direction : std::uint8_t { up, down };

}  // namespace trimtab
