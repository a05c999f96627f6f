#include <algorithm>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/live_cycle.h"
#include "cli/short_ranges.h"
#include "core/text.h"
#include "query/plan.h"
#include "render/explanation.h"

namespace trimtab::cli {
namespace {

template <typename Kind>
std::size_t count_rules(const rules::Rules& all) {
  return static_cast<std::size_t>(
      std::ranges::count_if(all, [](const rules::Rule& rule) { return rule.as<Kind>() != nullptr; }));
}

std::string summary(const config::Settings& settings) {
  const std::size_t fleets = count_rules<rules::Fleet>(settings.rules);
  const std::size_t pools = count_rules<rules::Pool>(settings.rules);
  const std::size_t records = count_rules<rules::Record>(settings.rules);
  std::size_t parts = 0;
  for (const rules::Rule& rule : settings.rules) {
    parts += parts_of(rule).size();
  }
  return fmt::format("{}{}{} and {}, on {} every {}", pools == 0 ? "" : count_of(pools, "pool") + ", ",
                     records == 0 ? "" : count_of(records, "record") + ", ",
                     count_of(parts - fleets, "named target"), count_of(fleets, "fleet"),
                     count_of(query::Plan(settings.rules).requests_in_a_cycle(), "request"),
                     format_duration(settings.interval));
}

bool has_fault(const rules::Decision& decision) {
  bool found = false;
  decision.for_each_reading([&](const rules::Reading& reading) { found = found || reading.is_fault(); });
  return found;
}

bool has_fault(const rules::Recording& recording) {
  return recording.series.empty() ||
         std::ranges::any_of(recording.series, [](const auto& series) { return series.fault.has_value(); });
}

/// Returns whether all are sound.
bool show(const auto& entries, std::string_view noun) {
  std::size_t faulty = 0;
  for (const auto& entry : entries) {
    print("\n" + render::explanation(*entry));
    faulty += has_fault(*entry) ? 1 : 0;
  }
  if (faulty > 0) {
    complain(count_of(faulty, noun) + " with a faulty reading");
  }
  return faulty == 0;
}

Exit check_live(const config::Settings& settings) {
  const LiveCycle cycle = run_live_cycle(settings);
  const bool targets_sound = show(cycle.snapshot->decisions, "target");
  const bool pools_sound =
      std::ranges::none_of(cycle.snapshot->pools, [](const auto& pool) { return has_fault(*pool); });
  if (!pools_sound) {
    complain("a pool has a faulty reading");
  }
  const bool records_sound = show(cycle.snapshot->recordings, "record");
  std::ranges::for_each(cycle.clashes, complain);
  std::ranges::for_each(cycle.empty_fleets, complain);
  const std::vector<std::string> urls = failing_urls(settings.sources);
  std::ranges::for_each(urls, complain);
  std::ranges::for_each(short_ranges(settings), complain);
  return targets_sound && pools_sound && records_sound && cycle.empty_fleets.empty() && urls.empty()
             ? Exit::success
             : Exit::failure;
}

}  // namespace

Exit check(const ConfigPaths& paths, bool live) {
  const auto settings = load_or_complain(paths);
  if (!settings) {
    return Exit::failure;
  }
  for (const config::Problem& problem : settings->broken_queries) {
    complain(problem.text());
  }
  if (!settings->broken_queries.empty()) {
    return Exit::failure;
  }
  const std::vector<std::string> names(paths.begin(), paths.end());
  print(fmt::format("{} {} valid: {}\n", join(names, ", "), names.size() == 1 ? "is" : "are",
                    summary(*settings)));
  return live ? check_live(*settings) : Exit::success;
}

}  // namespace trimtab::cli
