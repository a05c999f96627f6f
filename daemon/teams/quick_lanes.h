#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "daemon/evaluator.h"

namespace trimtab::daemon {

/// Decides edited rules at once, beside the cycle. Each namespace has a lane of its own, so that a slow query
/// delays only its own team's next edit, and that only until the next cycle.
class QuickLanes {
 public:
  /// Beyond these, edits wait for a lane to end.
  static constexpr std::size_t most_lanes = 32;

  /// Each lane has these callbacks, but for `on_end`. `on_decided` hears of each of its targets then.
  QuickLanes(net::EventLoop& loop, rules::Engine& engine, query::Client& client,
             Evaluator::Callbacks callbacks, std::function<void(const TargetId&)> on_decided);

  /// Drops all that is waiting or under way, for a cycle that takes it over. Later edits are decided as of
  /// that cycle's time.
  void begin_cycle(Moment time, Duration interval);
  /// With edits of named targets that the engine has just had.
  void edit(const rules::RuleEdits& edits);
  void reconsider();

  std::size_t under_way(const std::string& source) const;

 private:
  struct Lane {
    rules::Rules rules;
    std::unique_ptr<Evaluator> evaluator;
  };

  void withdraw(const rules::RuleId& rule);
  void tend_soon();
  void tend();
  void start(const std::string& name_space, rules::Rules edited);

  net::EventLoop& loop_;
  rules::Engine& engine_;
  query::Client& client_;
  Evaluator::Callbacks callbacks_;
  std::function<void(const TargetId&)> on_decided_;
  Moment time_;
  Duration interval_{};
  /// Both are by namespace.
  std::map<std::string, rules::Rules> waiting_;
  std::map<std::string, Lane> lanes_;
  net::Timer tending_;
};

}  // namespace trimtab::daemon
