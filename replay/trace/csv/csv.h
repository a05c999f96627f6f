#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <cctz/time_zone.h>

#include "core/result.h"
#include "replay/trace/series.h"
#include "rules/policy/query.h"

namespace trimtab::replay {

struct CsvRequest {
  /// In lower case. No other column is read.
  std::set<std::string> columns;
  /// The names of signals that are alone in their rules: a lone column of another name serves them.
  std::set<std::string> lone_signals;
  /// For times that name none.
  cctz::time_zone zone;
  /// Those of the lone signals that several columns of other names serve, each of which is one pod's.
  std::map<std::string, breaker::Reduce> of_pods;
  /// The columns in which 40% is 40. In the others it is 0.4.
  std::set<std::string> in_percent;
};

struct Csv {
  Table table;
  WallTime first;
  WallTime last;
  /// The names of the columns that were not read.
  std::vector<std::string> unused;
  /// Sentences on what may surprise.
  std::vector<std::string> notes;
  /// Of the header.
  std::size_t line;
};

/// From the file's bytes. The error starts with the line.
Result<Csv> read_csv(std::string_view bytes, const CsvRequest& request);

}  // namespace trimtab::replay
