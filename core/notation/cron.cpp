#include "core/notation/cron.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "core/number.h"
#include "core/text.h"

namespace trimtab {
namespace {

/// From one 29th of February to the next, across a century.
constexpr int longest_gap_in_days = 8 * 366;

struct CronField {
  std::string_view noun;
  unsigned lowest;
  unsigned highest;
  /// Three letters for each value, from the lowest.
  std::string_view names;
};

constexpr std::array<CronField, 5> cron_fields{{{"minute", 0, 59},
                                                {"hour", 0, 23},
                                                {"day of the month", 1, 31},
                                                {"month", 1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
                                                {"day of the week", 0, 7, "sunmontuewedthufrisat"}}};

bool is_wildcard(std::string_view text) {
  return text == "*" || text == "?" || text == "*/1";
}

std::optional<unsigned> parse_cron_value(std::string_view text, const CronField& field) {
  if (const std::size_t place = field.names.find(text);
      text.size() == 3 && place < field.names.size() && place % 3 == 0) {
    return field.lowest + static_cast<unsigned>(place / 3);
  }
  const auto value = parse_number<unsigned>(text);
  return value && *value >= field.lowest && *value <= field.highest ? value : std::nullopt;
}

/// `5`, `1-5`, `*`, or any of them with `/STEP`. False if it is none of those.
bool add_cron_range(std::string_view text, const CronField& field, std::bitset<64>& values) {
  const std::size_t slash = text.find('/');
  const bool has_step = slash != std::string_view::npos;
  const std::string_view range = text.substr(0, slash);
  const unsigned step = has_step ? parse_number<std::uint16_t>(text.substr(slash + 1)).value_or(0) : 1;
  const std::size_t dash = range.find('-');
  const auto first = is_wildcard(range) ? field.lowest : parse_cron_value(range.substr(0, dash), field);
  // Sunday is 7 only where that is written.
  const unsigned end = field.highest == 7 ? 6 : field.highest;
  std::optional<unsigned> last = has_step || is_wildcard(range) ? std::max(first.value_or(0), end) : first;
  if (dash != std::string_view::npos) {
    last = parse_cron_value(range.substr(dash + 1), field);
  }
  if (!first || !last || *first > *last || step == 0) {
    return false;
  }
  for (unsigned value = *first; value <= *last; value += step) {
    values.set(value);
  }
  return true;
}

}  // namespace

Result<Cron> Cron::parse(std::string_view text) {
  std::istringstream stream(lower_case(text));
  const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
  if (words.size() != cron_fields.size()) {
    return fail(R"({} is not a cron expression of five fields, such as "30 8 * * mon-fri")", quote(text));
  }
  Cron cron;
  const std::array sets{&cron.minutes_, &cron.hours_, &cron.days_, &cron.months_, &cron.weekdays_};
  for (std::size_t index = 0; index < words.size(); ++index) {
    const CronField& field = cron_fields.at(index);
    for (const std::string_view range : split(words[index], ',')) {
      if (!add_cron_range(range, field, *sets.at(index))) {
        return fail("{} is not a {} from {} to {}, nor a range of them", quote(range), field.noun,
                    field.lowest, field.highest);
      }
    }
  }
  cron.weekdays_[0] = cron.weekdays_[0] || cron.weekdays_[7];
  cron.weekdays_.reset(7);
  cron.takes_either_day_ = !is_wildcard(words[2]) && !is_wildcard(words[4]);
  return cron.latest(cctz::civil_minute(2024, 12, 31, 23, 59))
             ? Result<Cron>(cron)
             : fail("{} names no day that exists", quote(text));
}

bool Cron::names_day(cctz::civil_day day) const {
  if (!months_[static_cast<std::size_t>(day.month())]) {
    return false;
  }
  const bool by_month = days_[static_cast<std::size_t>(day.day())];
  const bool by_week = weekdays_[(static_cast<std::size_t>(cctz::get_weekday(day)) + 1) % 7];
  return takes_either_day_ ? by_month || by_week : by_month && by_week;
}

std::optional<cctz::civil_minute> Cron::latest_in(cctz::civil_day day, cctz::civil_minute until) const {
  for (cctz::civil_minute time = std::min(until, cctz::civil_minute(day + 1) - 1); time >= day; --time) {
    if (!hours_[static_cast<std::size_t>(time.hour())]) {
      time = cctz::civil_hour(time);
    } else if (minutes_[static_cast<std::size_t>(time.minute())]) {
      return time;
    }
  }
  return std::nullopt;
}

std::optional<cctz::civil_minute> Cron::latest(cctz::civil_minute until) const {
  cctz::civil_day day(until);
  for (int back = 0; back <= longest_gap_in_days; ++back, --day) {
    if (const auto found = names_day(day) ? latest_in(day, until) : std::nullopt) {
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace trimtab
