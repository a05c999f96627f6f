#include "replay/trace/history_fetcher.h"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <optional>
#include <vector>

#include "query/history_reader.h"
#include "replay/trace/trace.h"

namespace trimtab::replay {
namespace {

/// Prometheus's own limit. A range takes longer than the one instant that `timeout` is meant for.
constexpr std::chrono::minutes range_timeout(2);

}  // namespace

HistoryFetcher::HistoryFetcher(query::Sources sources) {
  for (auto& [name, source] : sources) {
    source.timeout = std::max<Duration>(source.timeout, range_timeout);
  }
  client_.configure(sources);
}

// Fallbacks are required too: one that failed unnoticed would make the policy look worse than it is.
tl::expected<query::HistoryPiece, Fault> HistoryFetcher::fetch(const query::Plan& plan,
                                                               const Period& period) {
  std::vector<query::RequestId> all(plan.id_limit());
  std::iota(all.begin(), all.end(), 0);
  tl::expected<query::HistoryPiece, Fault> result;
  query::HistoryReader reader(client_, plan, moment_at(period.time_of(period.cycles)), period.interval);
  const auto cycles = static_cast<int>(period.cycles);
  reader.read({.required = std::move(all),
               .cycles = cycles,
               .cycles_in_a_piece = cycles,
               .on_piece = [&](const query::HistoryPiece& piece) { result = piece; },
               .on_end =
                   [&](const std::optional<Fault>& fault) {
                     if (fault) {
                       result = tl::unexpected(*fault);
                     }
                     loop_.stop();
                   }});
  loop_.run();
  return result;
}

}  // namespace trimtab::replay
