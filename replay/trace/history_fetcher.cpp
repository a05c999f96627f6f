#include "replay/trace/history_fetcher.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "query/history_reader.h"
#include "query/send_queue.h"
#include "replay/trace/trace.h"

namespace trimtab::replay {

HistoryFetcher::HistoryFetcher(const query::Sources& sources) {
  client_.configure(sources);
}

// Fallbacks are required too: one that failed unnoticed would make the policy look worse than it is.
tl::expected<query::HistoryPiece, Fault> HistoryFetcher::fetch(const query::Plan& plan,
                                                               const Period& period) {
  std::vector<query::RequestId> all(plan.id_limit());
  std::iota(all.begin(), all.end(), 0);
  tl::expected<query::HistoryPiece, Fault> result;
  const auto room = [this](const std::string& source) {
    return std::min(client_.sources().at(source).max_concurrency, query::SendQueue::most_recent);
  };
  query::HistoryReader reader(client_, plan, {room});
  const auto cycles = static_cast<int>(period.cycles);
  reader.read({}, {.required = std::move(all),
                   .present = moment_at(period.time_of(period.cycles)),
                   .interval = period.interval,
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
