#include "core/time.h"

#include <fmt/chrono.h>

namespace trimtab {
namespace {

std::tm calendar(WallTime time) {
  return fmt::gmtime(std::chrono::system_clock::to_time_t(time));
}

}  // namespace

std::string format_rfc3339(WallTime time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", calendar(time));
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
