#include "replay/trace/csv/csv.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <span>

#include "core/io/file.h"
#include "core/text.h"
#include "replay/trace/csv/layout.h"
#include "replay/trace/csv/numbers.h"
#include "replay/trace/csv/pod_columns.h"
#include "replay/trace/csv/time_column.h"
#include "rules/target/decision.h"

namespace trimtab::replay {
namespace {

bool same(const Cell& left, const Cell& right) {
  // NaN is not equal to itself.
  const auto is_nan = [](const Cell& cell) {
    return std::holds_alternative<double>(cell) && std::isnan(std::get<double>(cell));
  };
  return left == right || (is_nan(left) && is_nan(right));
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

  /// As in exports that were joined. Another header is left to fail as data.
  bool repeats_header(std::size_t row) const {
    for (std::size_t column = 0; column < layout_.names.size(); ++column) {
      if (lower_case(sheet_.cell(row, column)) != layout_.names[column]) {
        return false;
      }
    }
    return true;
  }

  Result<void> find_rows() {
    const std::vector<std::string>& names = layout_.names;
    std::size_t named = names.size();
    while (named > 0 && names[named - 1].empty()) {
      --named;
    }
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
      if (!repeats_header(row)) {
        rows_.push_back(row);
      }
    }
    if (rows_.empty()) {
      return fail("{}: no row follows the header", layout_.line);
    }
    return {};
  }

  Result<void> read_times(cctz::time_zone zone) {
    TimeColumn column{layout_.names[layout_.time_column], {}, std::bind_front(&Reader::line, this)};
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      column.cells.push_back(cell(index, layout_.time_column));
    }
    return read_time_column(column, zone).map([&](Times&& times) { times_ = std::move(times); });
  }

  /// Up to the first that cannot be read.
  std::vector<Cell> numbers_by(std::size_t column, char decimal_mark, double percent_in_one) const {
    std::vector<Cell> cells;
    cells.reserve(rows_.size());
    while (cells.size() < rows_.size()) {
      auto number = read_number(cell(cells.size(), column), decimal_mark, percent_in_one);
      if (!number) {
        break;
      }
      cells.push_back(std::move(*number));
    }
    return cells;
  }

  // One decimal mark has to fit the whole column. Where both do, only the separator's usual one is trusted.
  Result<std::vector<Cell>> read_numbers(std::size_t column, double percent_in_one) const {
    const char usual = layout_.separator == ';' ? ',' : '.';
    std::vector<Cell> cells = numbers_by(column, usual, percent_in_one);
    std::vector<Cell> other = numbers_by(column, usual == ',' ? '.' : ',', percent_in_one);
    if (other.size() > cells.size()) {
      cells = std::move(other);
    } else if (other.size() == rows_.size()) {
      const auto index =
          static_cast<std::size_t>(std::ranges::mismatch(cells, other, same).in1 - cells.begin());
      const bool has_usual = layout_.separator == ';' || layout_.separator == ',';
      if (index < rows_.size() && (!has_usual || cell(index, column).find(usual) == std::string_view::npos)) {
        return fail(
            "{}: in {}, the mark could be a decimal one or group thousands; export numbers without grouping, "
            "with commas between cells and points for decimals",
            line(index), quote(cell(index, column)));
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
    std::vector<Cell> cells(rows_.size());
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      if (const std::string_view text = cell(index, column); !text.empty()) {
        cells[index] = printable(text);
      }
    }
    return cells;
  }

  Result<Column> in_order(const std::vector<Cell>& cells) const {
    Series series;
    std::optional<std::size_t> previous;
    for (const std::size_t index : times_.order) {
      if (!previous || !same(cells[index], cells[*previous])) {
        if (previous && times_.values[index] == times_.values[*previous]) {
          return fail(
              "{}: {} is on line {} too, with another value; the export may have lost its seconds, cross a "
              "change of the clocks (export it in UTC), or hold several series",
              line(index), quote(cell(index, layout_.time_column)), line(*previous));
        }
        series.runs.push_back({times_.values[index], cells[index]});
      }
      previous = index;
    }
    Column column;
    column.series.push_back(std::move(series));
    return column;
  }

  Result<std::vector<Cell>> read_values(std::size_t column, const std::string& as, const CsvRequest& request,
                                        Csv& csv) const {
    const bool is_in_percent = request.in_percent.contains(as);
    const std::string note =
        fmt::format("For {}, 40% is read as {}.", quote(as), is_in_percent ? "40" : "0.4");
    const auto is_percentage = [&](std::size_t row) { return sheet_.cell(row, column).ends_with('%'); };
    if (std::ranges::count(csv.notes, note) == 0 && std::ranges::any_of(rows_, is_percentage)) {
      csv.notes.push_back(note);
    }
    return read_numbers(column, is_in_percent ? 1 : 100);
  }

  Result<Column> read_column(std::size_t column, const std::string& as, const CsvRequest& request,
                             Csv& csv) const {
    if (std::ranges::count(layout_.names, layout_.names[column]) > 1) {
      return fail("{}: several columns are named {}", layout_.line, quote(layout_.names[column]));
    }
    return (as == rules::fact::state ? read_words(column) : read_values(column, as, request, csv))
        .and_then(std::bind_front(&Reader::in_order, this));
  }

  Result<Column> read_pods(std::span<const std::size_t> columns, const std::string& as,
                           const CsvRequest& request, Csv& csv) const {
    std::vector<std::string> names;
    PodColumns pods(rows_.size(), request.of_pods.at(as));
    for (const std::size_t column : columns) {
      const auto cells = read_values(column, as, request, csv);
      if (!cells) {
        return forward_error(cells);
      }
      pods.add(*cells);
      names.push_back(quote(layout_.names[column]));
    }
    csv.notes.push_back(fmt::format("For {}, each of {} columns is taken for one pod's: {}.", quote(as),
                                    columns.size(), printable(join(names, ", "), 500)));
    return in_order(pods.cells());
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

  Result<void> check_names_one_series(std::size_t column) const {
    constexpr std::array<std::string_view, 6> names{"metric",   "series", "name",
                                                    "__name__", "field",  "_field"};
    const std::size_t rows = std::ranges::count(names, layout_.names[column]) > 0 ? rows_.size() : 0;
    for (std::size_t index = 1; index < rows; ++index) {
      if (cell(index, column) != cell(0, column)) {
        return fail("{}: the column {} names a second series, {}; export a column for each series",
                    line(index), quote(layout_.names[column]), quote(cell(index, column)));
      }
    }
    return {};
  }

  Result<Csv> read_columns(const CsvRequest& request) const {
    Csv csv{.first = times_.values[times_.order.front()],
            .last = times_.values[times_.order.back()],
            .notes = times_.notes,
            .line = layout_.line};
    std::vector<std::size_t> spare;
    for (const auto& [name, index] : assign(request, spare)) {
      auto column = read_column(index, name, request, csv);
      if (!column) {
        return forward_error(column);
      }
      csv.table.emplace(name, std::move(*column));
    }
    bool are_of_pods = false;
    for (const std::string& name : std::views::keys(request.of_pods)) {
      if (spare.size() > 1 && !csv.table.contains(name)) {
        auto column = read_pods(spare, name, request, csv);
        if (!column) {
          return forward_error(column);
        }
        csv.table.emplace(name, std::move(*column));
        are_of_pods = true;
      }
    }
    return are_of_pods ? csv : note_unused(std::move(csv), spare);
  }

  Result<Csv> note_unused(Csv csv, std::span<const std::size_t> spare) const {
    for (const std::size_t column : spare) {
      if (const auto checked = check_names_one_series(column); !checked) {
        return forward_error(checked);
      }
      csv.unused.push_back(layout_.names[column]);
    }
    return csv;
  }

  Layout layout_;
  Sheet sheet_;
  /// The sheet's rows that hold data. An index is into this, and into `times_`.
  std::vector<std::size_t> rows_;
  Times times_;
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
