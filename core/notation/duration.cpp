#include "core/notation/duration.h"

#include <algorithm>
#include <array>

#include "core/number.h"
#include "core/text.h"

namespace trimtab {
namespace {

using namespace std::chrono_literals;

struct Unit {
  std::string_view suffix;
  Duration length;
};

constexpr std::array<Unit, 7> duration_units{
    {{"y", 365 * 24h}, {"w", 7 * 24h}, {"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}}};
constexpr Duration longest = 100 * duration_units.front().length;

std::string_view take(std::string_view& text, std::size_t length) {
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

Result<Duration> parse_duration(std::string_view text) {
  if (text == "0") {
    return Duration::zero();
  }
  constexpr std::string_view digits = "0123456789";
  Duration total{};
  const auto* unit = duration_units.begin();
  std::string_view rest = text;
  do {
    const std::string_view number = take(rest, rest.find_first_not_of(digits));
    unit =
        std::ranges::find(unit, duration_units.end(), take(rest, rest.find_first_of(digits)), &Unit::suffix);
    if (number.empty() || unit == duration_units.end()) {
      return fail(R"({} is not a duration such as "500ms", "15s" or "1m30s")", quote(text));
    }
    const auto count = parse_number<Duration::rep>(number);
    if (!count || *count > (longest - total) / unit->length) {
      return fail("{} is longer than {}", quote(text), format_duration(longest));
    }
    total += *count * unit->length;
    ++unit;
  } while (!rest.empty());
  return total;
}

std::string format_duration(Duration duration) {
  std::string text;
  for (const Unit& unit : duration_units) {
    if (duration >= unit.length) {
      text += fmt::format("{}{}", duration / unit.length, unit.suffix);
      duration %= unit.length;
    }
  }
  return text.empty() ? "0s" : text;
}

}  // namespace trimtab
