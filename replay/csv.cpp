#include "replay/csv.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/file.h"
#include "core/text.h"
#include "replay/layout.h"
#include "replay/numbers.h"
#include "replay/times.h"
#include "rules/decision.h"

namespace trimtab::replay {
namespace {

using namespace std::chrono_literals;

bool same(const Cell& left, const Cell& right) {
  // NaN is not equal to itself.
  const auto is_nan = [](const Cell& cell) {
    return std::holds_alternative<double>(cell) && std::isnan(std::get<double>(cell));
  };
  return left == right || (is_nan(left) && is_nan(right));
}

/// The first index at which two readings of a column differ, or else the shorter one's size.
template <typename Value>
std::size_t first_difference(const std::vector<Value>& left, const std::vector<Value>& right, auto equal) {
  return static_cast<std::size_t>(std::ranges::mismatch(left, right, equal).in1 - left.begin());
}

class Reader {
 public:
  Reader(Layout layout, Sheet sheet) : layout_(std::move(layout)), sheet_(std::move(sheet)) {}

  Result<Csv> read(const CsvRequest& request) {
    return find_rows().and_then([&] { return read_times(request.zone); }).and_then([&] {
      return read_columns(request);
    });
  }

 private:
  std::string_view cell(std::size_t index, std::size_t column) const {
    return sheet_.cell(rows_[index], column);
  }
  std::size_t line(std::size_t index) const { return sheet_.line(rows_[index]); }

  Result<void> find_rows() {
    const std::vector<std::string>& names = layout_.names;
    const auto named = static_cast<std::size_t>(
        std::find_if_not(names.rbegin(), names.rend(), std::mem_fn(&std::string::empty)).base() -
        names.begin());
    for (std::size_t row = layout_.first_row; row < sheet_.rows(); ++row) {
      std::size_t width = sheet_.width(row);
      while (width > named && sheet_.cell(row, width - 1).empty()) {
        --width;
      }
      if (width != named) {
        return fail("{}: the row has {}, and the header has {}{}", sheet_.line(row), count_of(width, "cell"),
                    named,
                    width > named && layout_.separator == ',' ? "; a number with a comma needs quotes" : "");
      }
      // Exports that were joined repeat their header.
      const std::string& time_name = names[layout_.time_column];
      if (time_name.empty() || lower_case(sheet_.cell(row, layout_.time_column)) != time_name) {
        rows_.push_back(row);
      }
    }
    if (rows_.empty()) {
      return fail("{}: no row follows the header", layout_.line);
    }
    return {};
  }

  /// Up to the first that cannot be read.
  std::vector<WallTime> times_by(TimeReader reader) const {
    std::vector<WallTime> times;
    while (times.size() < rows_.size()) {
      const auto time = reader.read(cell(times.size(), layout_.time_column));
      if (!time) {
        break;
      }
      times.push_back(*time);
    }
    return times;
  }

  Result<void> read_times(cctz::time_zone zone) {
    const auto text = [&](std::size_t index) { return cell(index, layout_.time_column); };
    times_ = times_by(TimeReader(zone));
    if (times_.size() < rows_.size()) {
      times_ = times_by(TimeReader(zone, TimeReader::Order::day_first));
      std::vector<WallTime> other = times_by(TimeReader(zone, TimeReader::Order::month_first));
      if (const std::size_t index = first_difference(times_, other, std::equal_to());
          other.size() > times_.size()) {
        times_ = std::move(other);
      } else if (other.size() == rows_.size() && index < rows_.size()) {
        return fail("{}: in {}, the day or the month could come first; write dates as 2026-01-02",
                    line(index), quote(text(index)));
      }
    }
    if (times_.size() < rows_.size()) {
      return fail("{}: {}", line(times_.size()), not_a_time(text(times_.size())));
    }
    if (const auto [first, last] = std::ranges::minmax(times_);
        first > WallTime(36'500s) && last < WallTime(73'000s) && !text(0).starts_with("1970")) {
      return fail(
          "{}: {} could be Unix seconds or a spreadsheet's count of days; format the column as a date and "
          "time",
          line(0), quote(text(0)));
    }
    order_.resize(rows_.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, [&](std::size_t index) { return times_[index]; });
    return {};
  }

  /// Up to the first that cannot be read.
  std::vector<Cell> numbers_by(std::size_t column, char decimal_mark) const {
    std::vector<Cell> cells;
    cells.reserve(rows_.size());
    while (cells.size() < rows_.size()) {
      auto number = read_number(cell(cells.size(), column), decimal_mark);
      if (!number) {
        break;
      }
      cells.push_back(std::move(*number));
    }
    return cells;
  }

  // One decimal mark has to fit the whole column. Where both do, only the separator's usual one is trusted.
  Result<std::vector<Cell>> read_numbers(std::size_t column) const {
    const char usual = layout_.separator == ';' ? ',' : '.';
    std::vector<Cell> cells = numbers_by(column, usual);
    std::vector<Cell> other = numbers_by(column, usual == ',' ? '.' : ',');
    if (other.size() > cells.size()) {
      cells = std::move(other);
    } else if (other.size() == rows_.size()) {
      const std::size_t index = first_difference(cells, other, same);
      if (index < rows_.size() && cell(index, column).find(usual) == std::string_view::npos) {
        return fail(
            "{}: in {}, the mark could be a decimal one or group thousands; export numbers without grouping, "
            "and with \"{}\" for decimals",
            line(index), quote(cell(index, column)), usual);
      }
    }
    if (cells.size() < rows_.size()) {
      return fail(
          "{}: {} in the column {} is not a number like those above it; export raw values, without units",
          line(cells.size()), quote(cell(cells.size(), column)), quote(layout_.names[column]));
    }
    return cells;
  }

  std::vector<Cell> read_words(std::size_t column) const {
    std::vector<Cell> cells;
    cells.reserve(rows_.size());
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const std::string_view text = cell(index, column);
      cells.push_back(text.empty() ? Cell() : Cell(printable(text)));
    }
    return cells;
  }

  Result<Column> in_order(const std::vector<Cell>& cells) const {
    Series series;
    std::optional<std::size_t> previous;
    for (const std::size_t index : order_) {
      if (!previous || !same(cells[index], cells[*previous])) {
        if (previous && times_[index] == times_[*previous]) {
          return fail(
              "{}: {} is on line {} too, with another value; the export may have lost its seconds, cross a "
              "change of the clocks, or hold several series",
              line(index), quote(cell(index, layout_.time_column)), line(*previous));
        }
        series.runs.push_back({times_[index], cells[index]});
      }
      previous = index;
    }
    Column column;
    column.series.push_back(std::move(series));
    return column;
  }

  Result<Column> read_column(std::size_t column, std::string_view as) const {
    if (std::ranges::count(layout_.names, layout_.names[column]) > 1) {
      return fail("{}: several columns are named {}", layout_.line, quote(layout_.names[column]));
    }
    return (as == rules::fact::state ? read_words(column) : read_numbers(column))
        .and_then(std::bind_front(&Reader::in_order, this));
  }

  /// For each name, its column. The others are left in `spare`.
  std::map<std::string, std::size_t> assign(const CsvRequest& request,
                                            std::vector<std::size_t>& spare) const {
    const std::vector<std::string>& names = layout_.names;
    std::map<std::string, std::size_t> assigned;
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (column != layout_.time_column && request.columns.contains(names[column])) {
        assigned.emplace(names[column], column);
      } else if (column != layout_.time_column && !names[column].empty() &&
                 std::ranges::count(rules::fact::all, names[column]) == 0) {
        spare.push_back(column);
      }
    }
    const auto lone =
        spare.size() == 1
            ? spare.begin()
            : std::ranges::find(spare, "value", [&](std::size_t column) { return names[column]; });
    bool taken = false;
    for (const std::string& signal : request.lone_signals) {
      taken = (lone != spare.end() && assigned.emplace(signal, *lone).second) || taken;
    }
    if (taken) {
      spare.erase(lone);
    }
    return assigned;
  }

  Result<Csv> read_columns(const CsvRequest& request) const {
    Csv csv{.first = times_[order_.front()], .last = times_[order_.back()], .line = layout_.line};
    std::vector<std::size_t> spare;
    for (const auto& [name, index] : assign(request, spare)) {
      auto column = read_column(index, name);
      if (!column) {
        return forward_error(column);
      }
      csv.table.emplace(name, std::move(*column));
    }
    for (const std::size_t column : spare) {
      csv.unused.push_back(layout_.names[column]);
    }
    return csv;
  }

  Layout layout_;
  Sheet sheet_;
  /// The sheet's rows that hold data. An index is into this, and into `times_`.
  std::vector<std::size_t> rows_;
  std::vector<WallTime> times_;
  /// The indices, oldest first.
  std::vector<std::size_t> order_;
};

}  // namespace

Result<Csv> read_csv(std::string_view bytes, const CsvRequest& request) {
  const std::string text = to_utf8(bytes);
  return find_layout(text).and_then([&](const Layout& layout) {
    return Sheet::parse(text, layout.separator).and_then([&](Sheet&& sheet) {
      return Reader(layout, std::move(sheet)).read(request);
    });
  });
}

}  // namespace trimtab::replay
