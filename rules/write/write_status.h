#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/enum.h"

namespace trimtab::rules {

/// Whether the desired count is being written, or why not.
BOOST_DEFINE_FIXED_ENUM_CLASS(WriteState, std::uint8_t, in_sync, writing, failed, standby, no_lease, unknown,
                              paused, parked, held, own_hpa, other_hpa, contested)

BOOST_DEFINE_FIXED_ENUM_CLASS(WriteError, std::uint8_t, forbidden, not_found, conflict, throttled, refused,
                              unreachable)

struct WriteStatus {
  WriteState state = WriteState::in_sync;
  /// The error, or the name of the leader, the HPA or the field manager that is in the way.
  std::string detail;

  std::uint32_t written = 0;
  std::uint32_t overwritten = 0;
  /// Those that were re-read included.
  std::uint32_t conflicts = 0;
  std::array<std::uint32_t, enum_count<WriteError>> errors{};
  /// Cycles in which the count differed and nothing was written, by state.
  std::array<std::uint32_t, enum_count<WriteState>> withheld{};

  /// It will not pass by itself.
  bool in_trouble() const {
    return state == WriteState::failed || state == WriteState::no_lease || state == WriteState::unknown ||
           state == WriteState::other_hpa || state == WriteState::contested;
  }
  bool operator==(const WriteStatus&) const = default;
};

}  // namespace trimtab::rules
