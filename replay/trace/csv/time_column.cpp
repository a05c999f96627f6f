#include "replay/trace/csv/time_column.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "core/text.h"
#include "replay/trace/times.h"

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;

/// `utc+2` of `time (utc+2)`.
std::string_view remark_in(std::string_view name) {
  const std::size_t open = name.find(" (");
  return open == std::string_view::npos || !name.ends_with(')')
             ? ""
             : name.substr(open + 2, name.size() - open - 3);
}

std::optional<cctz::time_zone> zone_of(std::string_view remark) {
  if (!remark.starts_with("utc") && !remark.starts_with("gmt")) {
    return std::nullopt;
  }
  std::string offset(remark.size() == 3 ? "Z" : trim(remark.substr(3)));
  if (offset.size() == 2 || offset.find(':') == 2) {
    offset.insert(1, "0");
  }
  cctz::time_point<cctz::seconds> epoch;
  if (!cctz::parse("%Y %Ez", "1970 " + offset, cctz::utc_time_zone(), &epoch)) {
    return std::nullopt;
  }
  return cctz::fixed_time_zone(-epoch.time_since_epoch());
}

/// Up to the first that cannot be read.
std::vector<WallTime> times_by(const TimeColumn& column, TimeReader reader) {
  std::vector<WallTime> times;
  for (const std::string_view cell : column.cells) {
    const auto time = reader.read(cell);
    if (!time) {
      break;
    }
    times.push_back(*time);
  }
  return times;
}

Result<std::vector<WallTime>> read_all(const TimeColumn& column, cctz::time_zone zone) {
  const std::size_t size = column.cells.size();
  std::vector<WallTime> times = times_by(column, TimeReader(zone));
  if (times.size() < size) {
    times = times_by(column, TimeReader(zone, TimeReader::Order::day_first));
    std::vector<WallTime> other = times_by(column, TimeReader(zone, TimeReader::Order::month_first));
    if (other.size() > times.size()) {
      times = std::move(other);
    } else if (other.size() == size && other != times) {
      const auto index = static_cast<std::size_t>(std::ranges::mismatch(times, other).in1 - times.begin());
      return fail("{}: in {}, the day or the month could come first; write dates as 2026-01-02",
                  column.line_of(index), quote(column.cells[index]));
    }
  }
  if (times.size() < size) {
    return fail("{}: {}", column.line_of(times.size()), not_a_time(column.cells[times.size()]));
  }
  return times;
}

bool is_digits(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Such as 20260102, or 2026010203.
bool is_compact_date(std::string_view text) {
  const auto within = [&](std::size_t at, std::string_view low, std::string_view high) {
    return text.substr(at, 2) >= low && text.substr(at, 2) <= high;
  };
  return (text.size() == 8 || text.size() == 10) && is_digits(text) && text.starts_with("20") &&
         within(4, "01", "12") && within(6, "01", "31") && within(8, "", "23");
}

/// What numbers that were read as Unix seconds could just as well be.
std::optional<std::string_view> other_meaning(const TimeColumn& column, const std::vector<WallTime>& sorted) {
  if (sorted.front() > WallTime(36'500s) && sorted.back() < WallTime(73'000s) &&
      !column.cells.front().starts_with("1970")) {
    return "a spreadsheet's count of days";
  }
  if (std::ranges::all_of(column.cells, is_compact_date)) {
    return "a date without its dashes";
  }
  return std::nullopt;
}

std::optional<std::string> note_on_gap(std::vector<WallTime> sorted) {
  constexpr int usual_steps = 20;
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  std::vector<std::pair<Duration, WallTime>> steps;
  for (std::size_t index = 1; index < sorted.size(); ++index) {
    steps.emplace_back(sorted[index] - sorted[index - 1], sorted[index - 1]);
  }
  std::ranges::sort(steps);
  if (steps.empty() || steps.back().first <= usual_steps * steps[steps.size() / 2].first) {
    return std::nullopt;
  }
  return fmt::format("The file's longest gap is {}, in which the values of the row at {} are used.",
                     format_duration(steps.back().first), format_exact_time(steps.back().second));
}

}  // namespace

Result<Times> read_time_column(const TimeColumn& column, cctz::time_zone zone) {
  const std::string_view remark = remark_in(column.name);
  const auto own_zone = zone_of(remark);
  auto values = read_all(column, own_zone.value_or(zone));
  if (!values) {
    return forward_error(values);
  }
  Times times{std::move(*values), std::vector<std::size_t>(column.cells.size())};
  const auto time_of = [&](std::size_t index) { return times.values[index]; };
  std::iota(times.order.begin(), times.order.end(), 0);
  std::ranges::stable_sort(times.order, {}, time_of);
  std::vector<WallTime> sorted(times.order.size());
  std::ranges::transform(times.order, sorted.begin(), time_of);
  if (const auto meaning = other_meaning(column, sorted)) {
    return fail("{}: {} could be Unix seconds or {}; format the column as a date and time", column.line_of(0),
                quote(column.cells.front()), *meaning);
  }
  if (!remark.empty() && !own_zone && column.cells.front().find(':') != std::string_view::npos) {
    times.notes.push_back(
        fmt::format("The header says {}, but times without a zone are read in {}; see --timezone.",
                    quote(remark), zone.name()));
  }
  if (auto note = note_on_gap(std::move(sorted))) {
    times.notes.push_back(std::move(*note));
  }
  return times;
}

}  // namespace trimtab::replay
