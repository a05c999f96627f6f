#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <cctz/time_zone.h>

#include "core/result.h"
#include "core/time.h"

namespace trimtab::replay {

/// Reads times as people and programs write them, from 1970 to 2128.
class TimeReader {
 public:
  /// What `01/02/2026` means.
  enum class Order : std::uint8_t { neither, day_first, month_first };

  /// `zone` is for those that name none.
  explicit TimeReader(cctz::time_zone zone, Order order = Order::neither);

  std::optional<WallTime> read(std::string_view text);

 private:
  cctz::time_zone zone_;
  /// The last one that fitted is first.
  std::vector<std::string> formats_;
};

/// For a text that `TimeReader` cannot read.
std::string not_a_time(std::string_view text);

/// A time, `now`, or `now-7d`, `-7d` or `7d` for so long before `now`.
Result<WallTime> parse_time(std::string_view text, cctz::time_zone zone, WallTime now);

}  // namespace trimtab::replay
