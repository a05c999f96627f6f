#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <cctz/time_zone.h>

#include "config/settings.h"
#include "replay/reacting.h"
#include "replay/selection.h"
#include "replay/trace/trace.h"

namespace trimtab::replay {

/// The data for some rules over a period.
struct Recording {
  std::unique_ptr<Trace> trace;
  Period period;
  /// Sentences on what it cannot show.
  std::vector<std::string> notes;
};

/// Which rules the data is wanted for.
struct Subject {
  Selection selection;
  /// Without one, the signals are the recorded ones whatever the count.
  std::optional<Reacting> reaction;
  /// So a history is read only once, and is refused if it is too large to keep.
  bool is_played_often = false;
};

/// `zone` is for times that name none.
Result<Recording> open_csv(const config::Settings& settings, const std::filesystem::path& path,
                           cctz::time_zone zone, const Subject& subject);

/// Gives the present workloads of the rules.
using FindWorkloads = std::function<Result<Workloads>(const rules::Rules&)>;

/// The cycles are those that a daemon would have run, at multiples of the interval.
Result<Recording> open_prometheus(const config::Settings& settings, WallTime from, WallTime to,
                                  const FindWorkloads& find_workloads, const Subject& subject);

}  // namespace trimtab::replay
