#pragma once

#include "net/event_loop.h"
#include "query/client.h"
#include "query/history_piece.h"
#include "replay/trace/period.h"

namespace trimtab::replay {

/// Asks Prometheus for pieces of history, and waits for each.
class HistoryFetcher {
 public:
  explicit HistoryFetcher(const query::Sources& sources);

  /// As `HistoryTrace::Fetch`.
  tl::expected<query::HistoryPiece, Fault> fetch(const query::Plan& plan, const Period& period);

 private:
  net::EventLoop loop_;
  query::Client client_{loop_};
};

}  // namespace trimtab::replay
