#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "config/autoscalers/roster.h"
#include "exporter/metrics/process_metrics.h"
#include "kube/autoscalers/autoscaler_watch.h"
#include "kube/autoscalers/status_writer.h"
#include "kube/write/events.h"
#include "rules/engine.h"

namespace trimtab::daemon {

/// Serves the Autoscalers: their specs go to the engine as rules, and its decisions to their status.
class Teams {
 public:
  /// None is called from within one of this class's own calls.
  struct Callbacks {
    std::function<void(const rules::RuleEdits&)> on_edits;
    /// The first list has been passed on, or has failed.
    std::function<void()> on_listed;
    std::function<bool()> leads;
    std::function<void(const kube::Event&)> on_event;
    std::function<void(const kube::Incident&)> on_incident;
  };

  Teams(net::EventLoop& loop, kube::Client& client, const rules::Engine& engine,
        exporter::ProcessMetrics& metrics, Callbacks callbacks);
  ~Teams();

  /// The settings have to have `autoscalers`. Gives all the rules that are in force under them.
  rules::Rules configure(std::shared_ptr<const config::Settings> settings);
  bool has_listed() const { return has_listed_; }

  /// The target's decision, or all decisions, may have changed.
  void review_soon(const TargetId& target);
  void review_all_soon();

  /// The Autoscaler whose rule has the target, if one's has.
  std::optional<kube::ObjectReference> owner_of(const TargetId& target) const;

 private:
  using Update = kube::StatusWriter::Update;

  void take_all(std::vector<kube::AutoscalerObject> objects);
  void take_one(kube::AutoscalerObject object);
  void take_edited();
  void take_incident(const kube::Incident& incident);
  void mark_listed();
  void apply(const config::Roster::Changes& changes);

  void start_review();
  void review();
  void review_all();
  /// Gives whether it is ready, unless its rule has yet to be decided.
  std::optional<bool> review(const TargetId& id);
  void judge_queries(const TargetId& id);
  /// Null unless the engine has decided that very rule.
  const rules::Decision* decision_of(const config::Roster::Standing& standing) const;
  std::optional<kube::AutoscalerStatus> present_status(const config::Roster::Standing& standing) const;

  std::optional<Update> prepare(const TargetId& id) const;
  void end_write(const TargetId& id, const Update& update, const kube::ApiReply& reply);

  net::EventLoop& loop_;
  kube::Client& client_;
  const rules::Engine& engine_;
  exporter::ProcessMetrics& metrics_;
  Callbacks callbacks_;
  config::Roster roster_;
  kube::StatusWriter writer_;
  std::optional<kube::AutoscalerWatch> watch_;
  bool has_listed_ = false;

  std::map<TargetId, kube::AutoscalerObject> edited_;
  /// An edit is taken in at once. Those that follow within this time are taken in together, which lowers
  /// their cost.
  Duration gathering_time_{};
  net::Timer gathering_;

  std::set<TargetId> due_;
  bool are_all_due_ = false;
  net::Timer review_;
  /// The next failure to write is logged as a warning from then.
  Instant quiet_until_ = Instant::min();
};

}  // namespace trimtab::daemon
