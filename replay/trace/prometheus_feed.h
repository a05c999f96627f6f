#pragma once

#include <functional>

#include "config/settings.h"
#include "core/result.h"
#include "query/client.h"
#include "query/plan.h"
#include "replay/model/simulation.h"
#include "replay/trace/period.h"

namespace trimtab::replay {

/// Answers rules' queries from the past of their Prometheus, one bounded piece at a time.
class PrometheusFeed {
 public:
  PrometheusFeed(query::Sources sources, rules::Rules rules);

  /// Gives the engine the memory that a daemon which started with the period would have.
  Result<void> warm_up(rules::Engine& engine, const Period& period);

  /// Oldest first. It stops early if `on_frame` returns false.
  Result<void> play(const Period& period, const std::function<bool(const Frame&)>& on_frame);

 private:
  /// Gives how many series a cycle has.
  tl::expected<std::size_t, Fault> play_piece(const Period& piece,
                                              const std::function<void(const Frame&)>& on_frame);

  rules::Rules rules_;
  query::Plan plan_;
  net::EventLoop loop_;
  query::Client client_{loop_};
};

}  // namespace trimtab::replay
