#include "cli/recording_flags.h"

#include <algorithm>
#include <cmath>

#include "cli/workload_listing.h"
#include "config/time_zone.h"
#include "core/io/clock.h"
#include "replay/trace/times.h"

namespace trimtab::cli {
namespace {

template <typename Value>
Result<void> take(std::string_view flag, const Result<Value>& value, Value& place) {
  if (!value) {
    return fail("{}: {}", flag, value.error().message);
  }
  place = *value;
  return {};
}

Result<void> read_period(const RecordingFlags& flags, RecordingRequest& request) {
  if (flags.from.empty()) {
    return fail("--csv or --from is required");
  }
  const WallTime now = read_clocks().wall;
  return take("--from", replay::parse_time(flags.from, request.zone, now), request.from)
      .and_then([&] { return take("--to", replay::parse_time(flags.to, request.zone, now), request.to); })
      .and_then([&]() -> Result<void> {
        request.to = std::min(request.to, now);
        if (request.from > request.to) {
          return fail("--from ({}) is after {}", format_exact_time(request.from),
                      request.to == now ? "the present" : "--to");
        }
        return {};
      });
}

/// Before the work, which can take minutes.
Result<void> check_report(const std::filesystem::path& report, const ConfigPaths& inputs) {
  std::error_code ignored;
  for (const std::filesystem::path& input : inputs) {
    if (equivalent(report, input, ignored)) {
      return fail("--report would overwrite {}", input.string());
    }
  }
  if (report.has_parent_path() && !is_directory(report.parent_path(), ignored)) {
    return fail("--report: there is no folder {}", report.parent_path().string());
  }
  return {};
}

Result<replay::Workloads> present_workloads(const kube::ClusterSettings& settings,
                                            const rules::Rules& rules) {
  replay::Workloads all = list_workloads(settings, rules);
  for (const auto& [part, cache] : all) {
    if (const auto& lost = cache.lost ? cache.lost : cache.states_lost) {
      return fail("{}", lost->detail);
    }
  }
  return all;
}

}  // namespace

Result<RecordingRequest> read_flags(const RecordingFlags& flags) {
  RecordingRequest request{{.utilization = flags.utilization}};
  if (std::isnan(flags.utilization) || flags.utilization <= 0 || flags.utilization > 2) {
    return fail("--utilization must be above 0 and at most 2; 0.9 means 90%");
  }
  return take("--startup", parse_duration(flags.startup), request.model.startup)
      .and_then([&] { return take("--timezone", config::parse_time_zone(flags.timezone), request.zone); })
      .and_then([&] { return flags.csv.empty() ? read_period(flags, request) : Result<void>(); })
      .map([&] { return request; });
}

Result<replay::Recording> open_recording(const config::Settings& settings, const RecordingFlags& flags,
                                         const RecordingRequest& request, const replay::Subject& subject,
                                         ConfigPaths inputs) {
  inputs.emplace_back(flags.csv);
  return check_report(flags.report, inputs).and_then([&] {
    return flags.csv.empty()
               ? replay::open_prometheus(settings, request.from, request.to,
                                         std::bind_front(present_workloads, settings.kubernetes), subject)
               : replay::open_csv(settings, flags.csv, request.zone, subject);
  });
}

}  // namespace trimtab::cli
