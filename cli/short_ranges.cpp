#include "cli/short_ranges.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>

#include "core/notation/promql.h"
#include "core/text.h"
#include "net/event_loop.h"
#include "query/client.h"
#include "rules/policy/rule_queries.h"

namespace trimtab::cli {
namespace {

/// So many ranges are counted over, so that one late scrape makes no difference.
constexpr int ranges_counted = 4;
constexpr std::size_t most_ranges_asked_about = 100;

struct Range {
  std::string source;
  std::string tenant;
  std::string selector;
  Duration length;

  auto operator<=>(const Range&) const = default;
};

/// Each with the origin of the first rule that has it.
std::map<Range, std::string> ranges_in(const rules::Rules& all) {
  std::map<Range, std::string> ranges;
  for (const rules::Rule& rule : all) {
    rules::for_each_query(*rule.kind, [&](const rules::Query& query, rules::QueryPurpose /*purpose*/) {
      for (const auto& [selector, length] : range_selectors(query.promql)) {
        if (!selector.empty() && query.range > Duration::zero()) {
          ranges.try_emplace({query.source, query.tenant, std::string(selector), length}, rule.origin);
        }
      }
    });
  }
  return ranges;
}

/// Series that are younger than the time that is counted over are left out.
std::optional<Duration> measure_scrape_interval(net::EventLoop& loop, query::Client& client,
                                                const Range& range) {
  const Duration counted = ranges_counted * range.length;
  const std::string promql = fmt::format("max((count_over_time({0}[{1}]) or 0 * {0}) and {0} offset {1})",
                                         range.selector, format_duration(counted));
  std::optional<Duration> interval;
  const auto call =
      client.instant({range.source, promql, range.tenant}, loop.now(), [&](const query::Reply& reply) {
        if (reply && reply->size() == 1 && (*reply)[0].value >= 0) {
          interval = std::chrono::round<Duration>(counted / std::max((*reply)[0].value, 1.0));
        }
        loop.stop();
      });
  loop.run();
  return interval;
}

}  // namespace

std::vector<std::string> short_ranges(const config::Settings& settings) {
  std::vector<std::string> lines;
  std::size_t asked = 0;
  for (const auto& [range, origin] : ranges_in(settings.rules)) {
    std::optional<Duration> interval = settings.sources.at(range.source).scrape_interval;
    if (!interval && ++asked <= most_ranges_asked_about) {
      net::EventLoop loop;
      query::Client client(loop);
      client.configure(settings.sources);
      interval = measure_scrape_interval(loop, client, range);
    }
    if (interval && range.length < 2 * *interval) {
      lines.push_back(
          fmt::format("{}: warning: the range of {}[{}] is too short for a sample about every {}; a rate "
                      "needs two, so make it four times that",
                      origin, range.selector, format_duration(range.length), format_duration(*interval)));
    }
  }
  return lines;
}

}  // namespace trimtab::cli
