#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "replay/model/workload.h"
#include "replay/score/score.h"
#include "replay/trace/trace.h"
#include "rules/observation/observer.h"

namespace trimtab::replay {

/// What a trace has for one target in one cycle.
struct Recorded {
  const Frame& frame;
  const rules::Rule& rule;
  /// Reads the data as it is.
  const rules::TargetObserver& observer;
  const TargetId& target;

  Origin origin(const rules::Query& query) const { return frame.origin(rule.id, query); }
  /// That of a count which Trimtab recorded for a watched workload is `recorded`.
  Origin count_origin(const rules::Query* query) const {
    return query != nullptr ? origin(*query) : Origin::recorded;
  }
  Origin current_origin() const {
    return count_origin(std::get_if<rules::Query>(&observer.policy().current));
  }
};

/// A simulated workload. It is given the load of a trace and the decisions, and gives the readings.
class WorkloadModel {
 public:
  virtual ~WorkloadModel() = default;

  /// What Trimtab would see of it. It is called once a cycle, before `scale`.
  virtual rules::Observation observe(const Recorded& recorded) = 0;
  virtual void scale(Replicas desired, Instant now) = 0;
  /// Null until it has a count.
  virtual const Workload* replicas() const = 0;
  /// The replicas that its load takes at full capacity, if the model knows that better than the signals do.
  virtual std::optional<double> demand() const { return std::nullopt; }
};

/// A simulated pool, whose variants serve one load together.
class PoolModel {
 public:
  virtual ~PoolModel() = default;

  /// Runs until `now`, and puts its own answers in place of the recorded ones. They last until a later time.
  virtual void answer(rules::Answers& answers, Moment now) = 0;
  /// It may not outlast this.
  virtual std::unique_ptr<WorkloadModel> model_of(const TargetId& variant) = 0;
  /// Since the last call.
  virtual Requests take_requests() = 0;
};

/// Gives each target a model of its own.
using MakeModel = std::function<std::unique_ptr<WorkloadModel>()>;

struct Models {
  MakeModel of_target;
  /// Without it, each variant has a model like any other target.
  std::function<std::unique_ptr<PoolModel>(const rules::Pool&)> of_pool;
};

}  // namespace trimtab::replay
