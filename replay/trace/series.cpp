#include "replay/trace/series.h"

#include <algorithm>

namespace trimtab::replay {

Cell Series::at(WallTime time) const {
  const auto next = std::ranges::upper_bound(runs, time, {}, &Run::from);
  if (next == runs.begin()) {
    return {};
  }
  const Run& run = *std::prev(next);
  const std::int64_t steps = std::min((time - run.from) / step, run.repeats);
  const double* number = std::get_if<double>(&run.first);
  return number != nullptr && steps > 0 ? Cell(*number + (run.increment * static_cast<double>(steps)))
                                        : run.first;
}

}  // namespace trimtab::replay
