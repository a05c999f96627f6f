#include "cli/explain_at_command.h"

#include <functional>

#include "cli/console.h"
#include "cli/workload_listing.h"
#include "config/time_zone.h"
#include "core/io/clock.h"
#include "render/json.h"
#include "replay/explain/reconstruct.h"
#include "replay/trace/history_fetcher.h"
#include "replay/trace/times.h"

namespace trimtab::cli {
namespace {

Result<WallTime> read_past_time(const PastTime& past, WallTime now) {
  const auto zone = config::parse_time_zone(past.timezone);
  if (!zone) {
    return fail("--timezone: {}", zone.error().message);
  }
  const auto time = replay::parse_time(*past.at, *zone, now);
  if (!time) {
    return fail("--at: {}", time.error().message);
  }
  if (*time > now) {
    return fail("--at: {} is in the future; it is now {}", format_exact_time(*time), format_rfc3339(now));
  }
  return *time;
}

}  // namespace

Exit explain_at(const ConfigPaths& paths, const TargetId& target, const PastTime& past, bool as_json) {
  const auto time = read_past_time(past, read_clocks().wall);
  if (!time) {
    complain(time.error().message);
    return Exit::usage;
  }
  const auto settings = load_or_complain(paths);
  if (!settings) {
    return Exit::failure;
  }
  replay::HistoryFetcher fetcher(settings->sources);
  const auto found =
      replay::reconstruct(*settings, target, *time, std::bind_front(&replay::HistoryFetcher::fetch, &fetcher),
                          std::bind_front(list_workloads, settings->kubernetes));
  if (!found) {
    complain(found.error().message);
    return Exit::failure;
  }
  print(as_json ? render::reconstruction_json(*found) + '\n' : render::reconstruction_text(*found));
  return Exit::success;
}

}  // namespace trimtab::cli
