#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace trimtab::rules {

/// Whether the desired count is being written, or why not.
enum class WriteState : std::uint8_t {
  in_sync,
  writing,
  failed,
  standby,
  no_lease,
  unknown,
  paused,
  parked,
  held,
  own_hpa,
  other_hpa,
  contested,
};

inline constexpr std::array<std::string_view, 12> write_state_names{
    "in_sync", "writing", "failed", "standby", "no_lease",  "unknown",
    "paused",  "parked",  "held",   "own_hpa", "other_hpa", "contested"};

enum class WriteError : std::uint8_t { forbidden, not_found, conflict, throttled, refused, unreachable };

inline constexpr std::array<std::string_view, 6> write_error_names{"forbidden", "not_found", "conflict",
                                                                   "throttled", "refused",   "unreachable"};

inline std::string_view name(WriteState state) {
  return write_state_names.at(static_cast<std::size_t>(state));
}

struct WriteStatus {
  WriteState state = WriteState::in_sync;
  /// The error, or the name of the leader, the HPA or the field manager that is in the way.
  std::string detail;

  std::uint32_t written = 0;
  std::uint32_t overwritten = 0;
  /// Those that were re-read included.
  std::uint32_t conflicts = 0;
  std::array<std::uint32_t, write_error_names.size()> errors{};
  /// Cycles in which the count differed and nothing was written, by state.
  std::array<std::uint32_t, write_state_names.size()> withheld{};

  /// It will not pass by itself.
  bool in_trouble() const {
    return state == WriteState::failed || state == WriteState::no_lease || state == WriteState::unknown ||
           state == WriteState::other_hpa || state == WriteState::contested;
  }
  bool operator==(const WriteStatus&) const = default;
};

}  // namespace trimtab::rules
