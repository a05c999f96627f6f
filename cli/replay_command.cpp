#include <cmath>

#include <unistd.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/progress_bar.h"
#include "cli/workload_listing.h"
#include "config/time_zone.h"
#include "core/clock.h"
#include "core/file.h"
#include "replay/score/formats.h"
#include "replay/score/report.h"
#include "replay/score/summary.h"
#include "replay/trace/times.h"

namespace trimtab::cli {
namespace {

struct Request {
  replay::Options options;
  cctz::time_zone zone;
  WallTime from;
  WallTime to;
};

template <typename Value>
Result<void> take(std::string_view flag, const Result<Value>& value, Value& place) {
  if (!value) {
    return fail("{}: {}", flag, value.error().message);
  }
  place = *value;
  return {};
}

Result<void> read_period(const ReplayFlags& flags, Request& request) {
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

Result<Request> read_flags(const ReplayFlags& flags) {
  Request request{{.selection = replay::Selection(flags.target),
                   .start = flags.start,
                   .model = {.utilization = flags.utilization},
                   .detailed = flags.format == "json" || !flags.report.empty()}};
  if (std::isnan(flags.utilization) || flags.utilization <= 0 || flags.utilization > 2) {
    return fail("--utilization must be above 0 and at most 2; 0.9 means 90%");
  }
  return take("--startup", parse_duration(flags.startup), request.options.model.startup)
      .and_then([&] { return take("--timezone", config::parse_time_zone(flags.timezone), request.zone); })
      .and_then([&] { return flags.csv.empty() ? read_period(flags, request) : Result<void>(); })
      .map([&] { return request; });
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

Result<replay::Replay> play(const config::Settings& settings, const ReplayFlags& flags, Request request) {
  if (!flags.model.empty()) {
    auto reaction = replay::load_reacting(flags.model);
    if (!reaction) {
      return forward_error(reaction);
    }
    request.options.model.has_requests = std::holds_alternative<replay::VllmReaction>(*reaction);
    request.options.reaction = std::move(*reaction);
    request.options.model.reacts = true;
  }
  const bool prints_rows = flags.format == "csv";
  ProgressBar bar(!prints_rows || ::isatty(STDOUT_FILENO) == 0);
  request.options.on_progress = [&](double share) { bar.show(share); };
  if (prints_rows) {
    request.options.on_decision = [header = replay::csv_header](const rules::Decision& decision) mutable {
      print(std::exchange(header, ""));
      print(replay::csv_row(decision));
    };
  }
  return flags.csv.empty() ? replay::replay_prometheus(
                                 settings, request.from, request.to,
                                 std::bind_front(present_workloads, settings.kubernetes), request.options)
                           : replay::replay_csv(settings, flags.csv, request.zone, request.options);
}

Result<void> show(const replay::Replay& result, const ReplayFlags& flags) {
  if (flags.format == "csv") {
    std::ranges::for_each(result.notes, complain);
  } else {
    print(flags.format == "json" ? replay::replay_json(result) : replay::summary(result));
  }
  return flags.report.empty() ? Result<void>() : write_file(flags.report, replay::report(result));
}

}  // namespace

Exit replay_policy(const ConfigPaths& paths, const ReplayFlags& flags) {
  const auto request = read_flags(flags);
  if (!request) {
    complain(request.error().message);
    return Exit::usage;
  }
  const auto settings = load_or_complain(paths);
  if (!settings) {
    return Exit::failure;
  }
  ConfigPaths inputs = paths;
  inputs.insert(inputs.end(), {flags.csv, flags.model});
  const auto done = check_report(flags.report, inputs)
                        .and_then([&] { return play(*settings, flags, *request); })
                        .and_then([&](const replay::Replay& result) { return show(result, flags); });
  if (!done) {
    complain(done.error().message);
  }
  return done ? Exit::success : Exit::failure;
}

}  // namespace trimtab::cli
