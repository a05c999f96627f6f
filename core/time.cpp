#include "core/time.h"

#include <cctz/time_zone.h>
#include <fmt/chrono.h>

namespace trimtab {
namespace {

std::tm calendar(WallTime time) {
  return fmt::gmtime(std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count());
}

}  // namespace

std::string format_rfc3339(WallTime time) {
  // The same time is asked for once for each target.
  thread_local std::pair<WallTime, std::string> last;
  if (last.first != time || last.second.empty()) {
    last = {time, fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", calendar(time))};
  }
  return last.second;
}

std::string format_micro_time(WallTime time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}000Z", calendar(time),
                     time.time_since_epoch().count() % 1000);
}

std::optional<WallTime> parse_rfc3339(std::string_view text) {
  cctz::time_point<cctz::seconds> time;
  const bool has_plain_year = text.size() > 4 && text.find_first_not_of("0123456789") == 4;
  if (!has_plain_year ||
      !cctz::parse("%Y-%m-%dT%H:%M:%E*S%Ez", std::string(text), cctz::utc_time_zone(), &time)) {
    return std::nullopt;
  }
  return time;
}

std::string format_time_of_day(WallTime time) {
  return fmt::format("{:%H:%M:%S} UTC", calendar(time));
}

std::string format_exact_time(WallTime time) {
  std::string text = format_rfc3339(time);
  const auto fraction = time.time_since_epoch().count() % 1000;
  return fraction == 0 ? text : text.insert(text.size() - 1, fmt::format(".{:03}", fraction));
}

}  // namespace trimtab
