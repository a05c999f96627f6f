#pragma once

#include <cmath>
#include <vector>

#include "replay/trace/series.h"
#include "rules/policy/query.h"

namespace trimtab::replay {

/// Makes one column of those of several pods. A pod without a number has no part in that row.
class PodColumns {
 public:
  PodColumns(std::size_t rows, breaker::Reduce reduce) : rows_(rows), reduce_(reduce) {}

  void add(const std::vector<Cell>& cells) {
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const auto* number = std::get_if<double>(&cells[index]);
      if (auto& [value, pods] = rows_[index]; number != nullptr && !std::isnan(*number)) {
        value = pods++ == 0 ? *number : combine(value, *number, reduce_);
      }
    }
  }

  std::vector<Cell> cells() const {
    std::vector<Cell> all;
    all.reserve(rows_.size());
    for (const auto& [value, pods] : rows_) {
      const double divisor = reduce_ == breaker::Reduce::avg ? pods : 1;
      all.push_back(pods > 0 ? Cell(value / divisor) : Cell());
    }
    return all;
  }

 private:
  struct Row {
    double value = 0;
    int pods = 0;
  };

  std::vector<Row> rows_;
  breaker::Reduce reduce_;
};

}  // namespace trimtab::replay
