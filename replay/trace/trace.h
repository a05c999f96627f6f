#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "core/result.h"
#include "replay/trace/period.h"
#include "rules/forecast/load_history.h"
#include "rules/observation/answer.h"
#include "rules/observation/observation.h"
#include "rules/policy/rule.h"

namespace trimtab::replay {

/// How a query's answer bears on a simulated workload. It matters for `current`, `ready` and per-pod signals.
enum class Origin : std::uint8_t {
  /// It is of the workload that really ran, and is carried over to the simulated one.
  recorded,
  /// The data has no such count, or has one number for all pods.
  assumed,
  /// It is taken as it is.
  given,
};

/// One cycle of a trace.
class Frame {
 public:
  virtual ~Frame() = default;

  virtual WallTime time() const = 0;
  /// They last as long as the frame.
  virtual rules::Answers answers(const rules::RuleId& rule) const = 0;
  virtual Origin origin(const rules::RuleId& rule, const rules::Query& query) const = 0;
};

/// Nothing sets the clock of a simulation, so both of a moment's agree.
inline Moment moment_at(WallTime time) {
  return {Instant(time.time_since_epoch()), time};
}

/// Of the parts of rules that watch.
using Workloads = std::map<rules::PartId, rules::WorkloadCache>;

/// What the queries of some rules gave over time. It can be played any number of times, and for copies of
/// those rules that have other settings.
class Trace {
 public:
  /// Returns whether to go on.
  using OnFrame = std::function<bool(const Frame&)>;

  virtual ~Trace() = default;

  /// As far as the data can serve them.
  virtual const rules::Rules& rules() const = 0;
  virtual Workloads workloads() const { return {}; }
  /// Whether it is a server's history, which goes back beyond any period and has the counts that Trimtab
  /// recorded.
  virtual bool is_history() const = 0;
  /// Oldest first. `on_frame` may play another period.
  virtual Result<void> play(const Period& period, const OnFrame& on_frame) = 0;
  /// Gives a forecast what it has of the week before.
  virtual void teach(rules::LoadHistory& /*history*/) {}
};

}  // namespace trimtab::replay
