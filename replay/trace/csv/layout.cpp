#include "replay/trace/csv/layout.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/text.h"
#include "replay/trace/csv/numbers.h"
#include "replay/trace/times.h"

namespace trimtab::replay {
namespace {

constexpr std::size_t rows_looked_at = 100;
constexpr std::size_t columns_looked_at = 10;

/// The likeliest first.
constexpr std::array<std::string_view, 6> time_names{"time", "timestamp", "datetime", "date", "_time", "ts"};

std::optional<std::size_t> named_time_column(const std::vector<std::string>& names) {
  for (const std::string_view time_name : time_names) {
    const auto found = std::ranges::find_if(names, [&](std::string_view name) {
      return name == time_name ||
             (name.starts_with(time_name) && name.substr(time_name.size()).starts_with(" ("));
    });
    if (found != names.end()) {
      return found - names.begin();
    }
  }
  return std::nullopt;
}

bool is_number(std::string_view text) {
  return std::ranges::any_of(std::array{'.', ','}, [&](char mark) {
    return std::holds_alternative<double>(read_number(text, mark).value_or(Cell()));
  });
}

class Search {
 public:
  Search(const Sheet& sheet, char separator) : sheet_(sheet), separator_(separator) {}

  /// Only one that a row with a time follows.
  std::optional<Layout> run() {
    for (std::size_t row = 0; row < sheet_.rows(); ++row) {
      if (header_ && is_time(sheet_.cell(row, header_->time_column))) {
        return header_;
      }
      if (!header_ && sheet_.width(row) == 2 && is_time(sheet_.cell(row, 0)) &&
          is_number(sheet_.cell(row, 1))) {
        return Layout{separator_, {"time", "value"}, 0, row, sheet_.line(row)};
      }
      consider_header(row);
    }
    return std::nullopt;
  }

  /// The best guess, whatever follows it.
  const std::optional<Layout>& header() const { return header_; }

 private:
  bool is_time(std::string_view text) { return day_first_.read(text) || month_first_.read(text); }

  void consider_header(std::size_t row) {
    std::vector<std::string> names;
    std::vector<std::size_t> filled;
    for (std::size_t column = 0; column < sheet_.width(row); ++column) {
      if (!names.emplace_back(lower_case(sheet_.cell(row, column))).empty()) {
        filled.push_back(column);
      }
    }
    const auto named = named_time_column(names);
    // An unnamed first column is how pandas writes a time index.
    const bool wide_enough = filled.size() >= 2 || (filled.size() == 1 && filled[0] == 1 && !named);
    if (!wide_enough || (!named && (has_time_name_ || std::ranges::any_of(names, is_number)))) {
      return;
    }
    has_time_name_ = named.has_value();
    const std::size_t time_column = named ? *named : unnamed_time_column(row + 1, filled.front());
    header_ = {separator_, std::move(names), time_column, row + 1, sheet_.line(row)};
  }

  /// One with a date, since a first column of numbers may only count the rows.
  std::size_t unnamed_time_column(std::size_t row, std::size_t first_named) {
    std::size_t first = first_named;
    for (std::size_t column = 0;
         row < sheet_.rows() && column < std::min(sheet_.width(row), columns_looked_at); ++column) {
      const std::string_view cell = sheet_.cell(row, column);
      if (!is_number(cell) && is_time(cell)) {
        return column;
      }
      first = cell.empty() ? first : std::min(first, column);
    }
    return first;
  }

  const Sheet& sheet_;
  char separator_;
  TimeReader day_first_{cctz::utc_time_zone(), TimeReader::Order::day_first};
  TimeReader month_first_{cctz::utc_time_zone(), TimeReader::Order::month_first};
  std::optional<Layout> header_;
  bool has_time_name_ = false;
};

std::string separators_to_try(std::string_view text) {
  text.remove_prefix(text.starts_with('"') ? 1 : 0);
  const bool declared = lower_case(text.substr(0, 4)) == "sep=" && text.size() > 4;
  return declared ? std::string(1, text[4]) : ";\t,|";
}

}  // namespace

Result<Layout> find_layout(std::string_view text) {
  if (text.substr(0, 4096).find('\0') != std::string_view::npos) {
    return fail("1: this is not a text file; export it as CSV");
  }
  Result<Layout> guess =
      fail("1: there is no header with a time column and a value column, such as time,requests");
  for (const char separator : separators_to_try(text)) {
    const auto sheet = Sheet::parse(text, separator, rows_looked_at);
    if (!sheet) {
      guess = guess ? guess : forward_error(sheet);
      continue;
    }
    Search search(*sheet, separator);
    if (auto layout = search.run()) {
      return std::move(*layout);
    }
    if (search.header() && (!guess || named_time_column(search.header()->names))) {
      guess = *search.header();
    }
  }
  return guess;
}

}  // namespace trimtab::replay
