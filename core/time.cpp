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

}  // namespace trimtab
