#include "replay/trace/times.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/number.h"
#include "core/text.h"

namespace trimtab::replay {
namespace {

constexpr double latest_second = 5e9;
/// 1985. A number between the two ranges is neither, but may be a date such as 202601020304.
constexpr double earliest_millisecond = 5e11;

bool is_plain_number(std::string_view text) {
  return text.find_first_not_of("0123456789.,") == std::string_view::npos &&
         std::ranges::count_if(text, [](char letter) { return letter == '.' || letter == ','; }) <= 1;
}

std::optional<WallTime> read_unix_time(std::string text) {
  std::ranges::replace(text, ',', '.');
  const auto number = parse_number<double>(text);
  if (!number) {
    return std::nullopt;
  }
  const double value = *number;
  if (value >= latest_second && (value < earliest_millisecond || value >= latest_second * 1000)) {
    return std::nullopt;
  }
  return WallTime(Duration(std::llround(value < latest_second ? value * 1000 : value)));
}

}  // namespace

TimeReader::TimeReader(cctz::time_zone zone, Order order) : zone_(zone) {
  std::vector<std::string> dates{"%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y",
                                 "%d-%b-%Y", "%d %b %Y", "%b %d, %Y"};
  if (order != Order::neither) {
    dates.emplace_back(order == Order::day_first ? "%d/%m/%Y" : "%m/%d/%Y");
    dates.emplace_back(order == Order::day_first ? "%d/%m/%y" : "%m/%d/%y");
    dates.emplace_back(order == Order::day_first ? "%d-%m-%Y" : "%m-%d-%Y");
  }
  for (const std::string& date : dates) {
    for (const char* between : {"T", " ", ", "}) {
      for (const char* time : {"%H:%M:%E*S", "%H:%M", "%I:%M:%S %p", "%I:%M %p"}) {
        for (const char* offset : {" %Ez", "", " UTC"}) {
          formats_.push_back(date + between + time + offset);
        }
      }
    }
    formats_.push_back(date);
  }
}

std::optional<WallTime> TimeReader::read(std::string_view text) {
  if (text.empty() || text.size() > 64 || text.find('\0') != std::string_view::npos) {
    return std::nullopt;
  }
  std::string whole(text);
  std::ranges::transform(whole, whole.begin(), [](unsigned char letter) { return std::toupper(letter); });
  if (is_plain_number(text)) {
    return read_unix_time(whole);
  }
  // In floating point, a year of many digits cannot overflow.
  cctz::time_point<std::chrono::duration<double>> time;
  const cctz::time_zone zone = whole.ends_with("UTC") ? cctz::utc_time_zone() : zone_;
  const auto format = std::ranges::find_if(formats_, [&](const std::string& each) {
    return cctz::parse(each, whole, zone, &time) && time.time_since_epoch().count() >= 0 &&
           time.time_since_epoch().count() < latest_second;
  });
  if (format == formats_.end()) {
    return std::nullopt;
  }
  std::rotate(formats_.begin(), format, std::next(format));
  return std::chrono::round<Duration>(time);
}

std::string not_a_time(std::string_view text) {
  if (text.find(':') <= 2) {
    return quote(text) + " is a time of day; put the date before it, as in 2026-01-02 03:04:05";
  }
  return quote(text) +
         " is not a time such as 2026-01-02T03:04:05Z, 2026-01-02 03:04:05, or Unix seconds or milliseconds "
         "in full";
}

Result<WallTime> parse_time(std::string_view text, cctz::time_zone zone, WallTime now) {
  if (text == "now") {
    return now;
  }
  if (const auto time = TimeReader(zone).read(text)) {
    return *time;
  }
  std::string_view span = text.substr(text.starts_with("now-") ? 3 : 0);
  span.remove_prefix(span.starts_with('-') ? 1 : 0);
  if (const auto ago = parse_duration(span); ago && *ago <= now.time_since_epoch()) {
    return now - *ago;
  }
  return fail("{}; nor is it one such as now or now-7d", not_a_time(text));
}

}  // namespace trimtab::replay
