#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "net/event_loop.h"
#include "query/client.h"
#include "rules/engine.h"

namespace trimtab::daemon {

/// Reads the history that forecasts learn from, for a few rules at a time, in the room that the cycles leave.
class ForecastLoader {
 public:
  struct Pacing {
    /// How many range queries a source may have under way now.
    std::function<std::size_t(const std::string& source)> room;
    std::function<void()> on_query_end;
  };

  ForecastLoader(net::EventLoop& loop, rules::Engine& engine, query::Client& client, Pacing pacing);
  ~ForecastLoader();

  /// Asking again is harmless.
  void want(const rules::RuleId& rule);
  /// Drops what it has for the rules of these edits.
  void forget(const rules::RuleEdits& edits);
  /// Call when `room` may have grown.
  void run();
  std::size_t under_way(const std::string& source) const;

 private:
  struct Job;

  void forget(const rules::RuleId& rule);
  void begin_jobs();
  bool may_begin(const rules::RuleId& rule) const;
  void ask_for_piece(Job& job);
  void end(Job& job);
  void run_soon();

  net::EventLoop& loop_;
  rules::Engine& engine_;
  query::Client& client_;
  Pacing pacing_;
  /// In the order in which they asked.
  std::list<rules::RuleId> waiting_;
  /// Those, and the ones that have a job.
  std::set<rules::RuleId> wanted_;
  std::list<Job> jobs_;
  /// When a fleet's history may be read again, for its newcomers.
  std::map<rules::RuleId, Instant> rests_;
  net::Timer next_run_;
};

}  // namespace trimtab::daemon
