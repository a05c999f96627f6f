#pragma once

#include <vector>

#include "core/time.h"
#include "core/write_batch.h"
#include "exporter/remote/series_table.h"

namespace trimtab::exporter {

/// Turns one table after another into the requests of remote write 1.0.
class WriteEncoder {
 public:
  /// For the next samples.
  SeriesTable new_table(const Labels& added) const;

  /// All its samples at that time, and a stale marker for each series that only the last table had.
  std::vector<WriteBatch> encode(SeriesTable table, WallTime time);

 private:
  SeriesTable last_{Labels()};
};

}  // namespace trimtab::exporter
