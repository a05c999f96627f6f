#include "replay/trace/csv/sheet.h"

#include <algorithm>

#include <csv.h>

#include "core/text.h"

namespace trimtab::replay {

class Sheet::Builder {
 public:
  explicit Builder(char separator) {
    csv_init(&parser_, CSV_STRICT_FINI);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser_, 4096);
  }
  ~Builder() { csv_free(&parser_); }
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  Result<Sheet> build(std::string_view text, std::size_t most_rows) {
    for (std::uint32_t line = 1; !text.empty() && sheet_.rows() < most_rows; ++line) {
      if (const auto added = add_line(take_line(text), line); !added) {
        return fail("{}: {}", row_.line, added.error().message);
      }
    }
    if (in_row_) {
      return fail("{}: a quote is opened here and never closed", row_.line);
    }
    return std::move(sheet_);
  }

 private:
  static constexpr std::size_t longest_row = 1 << 20;

  static std::string_view take_line(std::string_view& text) {
    const std::string_view line(text.begin(), std::ranges::find_if(text, [](char letter) {
                                  return letter == '\r' || letter == '\n';
                                }));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return line;
  }

  Result<void> add_line(std::string_view line, std::uint32_t number) {
    if (!in_row_) {
      if (trim(line).empty() || line.starts_with("# ")) {
        return {};
      }
      row_ = {number, static_cast<std::uint32_t>(sheet_.starts_.size() - 1), 0};
      row_bytes_ = 0;
      in_row_ = true;
    }
    row_bytes_ += line.size() + 1;
    if (row_bytes_ > longest_row) {
      return fail("the row is longer than {} bytes, or a quote in it is never closed", longest_row);
    }
    for (const std::string_view part : {line, std::string_view("\n")}) {
      if (csv_parse(&parser_, part.data(), part.size(), on_cell, on_row, this) != part.size()) {
        return fail("{}", csv_strerror(csv_error(&parser_)));
      }
    }
    if (row_.cells > most_columns) {
      return fail("the row has more than {} cells", most_columns);
    }
    return {};
  }

  static void on_cell(void* data, std::size_t size, void* builder) {
    Builder& self = *static_cast<Builder*>(builder);
    self.sheet_.text_ += trim({static_cast<const char*>(data), size});
    self.sheet_.starts_.push_back(static_cast<std::uint32_t>(self.sheet_.text_.size()));
    ++self.row_.cells;
  }

  static void on_row(int, void* builder) {
    Builder& self = *static_cast<Builder*>(builder);
    std::vector<std::uint32_t>& starts = self.sheet_.starts_;
    if (starts.back() > starts[self.row_.first_cell]) {
      self.sheet_.rows_.push_back(self.row_);
    } else {
      starts.resize(self.row_.first_cell + 1);
    }
    self.in_row_ = false;
  }

  csv_parser parser_{};
  Sheet sheet_;
  Row row_{};
  std::size_t row_bytes_ = 0;
  bool in_row_ = false;
};

Result<Sheet> Sheet::parse(std::string_view text, char separator, std::size_t most_rows) {
  return Builder(separator).build(text, most_rows);
}

std::string_view Sheet::cell(std::size_t row, std::size_t column) const {
  if (column >= width(row)) {
    return {};
  }
  const std::size_t index = rows_[row].first_cell + column;
  return std::string_view(text_).substr(starts_[index], starts_[index + 1] - starts_[index]);
}

}  // namespace trimtab::replay
