#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "config/settings.h"
#include "daemon/teams/teams.h"
#include "exporter/metrics/process_metrics.h"
#include "kube/election/lease.h"
#include "kube/freeze/freeze_reader.h"
#include "kube/workloads/workloads.h"
#include "kube/write/events.h"
#include "kube/write/writer.h"
#include "rules/engine.h"

namespace trimtab::daemon {

/// The engine's connection to Kubernetes: facts and leadership go in, writes and Events come out.
class Cluster {
 public:
  struct Callbacks {
    /// What the engine has made of something that happened between cycles.
    std::function<void(const rules::Report&)> on_report;
    /// `settled` may have become true for some rule.
    std::function<void()> on_settled;
    /// Of the Autoscalers' rules, which the engine has not had yet.
    std::function<void(const rules::RuleEdits&)> on_edits;
    /// `has_listed` has become true.
    std::function<void()> on_listed;
  };

  Cluster(net::EventLoop& loop, const kube::ClusterSettings& settings, rules::Engine& engine,
          exporter::ProcessMetrics& metrics, Callbacks callbacks);

  const kube::ClusterSettings& settings() const { return settings_; }
  /// Gives the rules of the Autoscalers under these settings.
  rules::Rules configure_teams(const std::shared_ptr<const config::Settings>& settings);
  /// Both come with the edits that the engine has just had: from the file, and from `on_edits`.
  void configure(const config::Settings& settings, const rules::RuleEdits& edits);
  void edit(const rules::RuleEdits& edits) { workloads_.edit(edits); }
  /// No first list of Autoscalers is awaited.
  bool has_listed() const { return !teams_ || teams_->has_listed(); }
  /// The target has been decided, or a cycle has ended.
  void note_decision(const TargetId& target);
  void note_cycle();
  /// The engine has had first word of all that the rule needs, good or bad.
  bool settled(const rules::Rule& rule) const;
  /// For each source that a cycle had queries for, whether it answered any.
  void note_sources(const std::map<std::string, bool>& answered);
  void carry_out(const rules::Report& report);

  /// Stops writing for good, and frees the Lease.
  void leave(std::function<void()> on_done);

 private:
  void configure_lease(const config::Settings& settings);
  void configure_freezes(const config::Settings& settings);
  void take_freezes(const rules::Freezes& freezes);
  void send_events(std::vector<kube::Event> events, const TargetId& target);
  void refresh_leadership();
  void take_workloads(const rules::PartId& part, rules::WorkloadCache workloads);
  void take_workload(const rules::PartId& part, const TargetId& target,
                     std::shared_ptr<const rules::WorkloadFacts> facts);
  void take_incident(const kube::Incident& incident);
  void take_leadership(const rules::Leadership& leadership);

  net::EventLoop& loop_;
  kube::ClusterSettings settings_;
  rules::Engine& engine_;
  exporter::ProcessMetrics& metrics_;
  Callbacks callbacks_;
  kube::Client client_;
  kube::Workloads workloads_;
  kube::Writer writer_;
  kube::Events events_;
  /// Only while some target writes or Autoscalers are served, so that an instance which only looks on never
  /// keeps another from writing.
  std::optional<kube::Lease> lease_;
  std::optional<kube::FreezeReader> freezes_;
  std::optional<Teams> teams_;
};

}  // namespace trimtab::daemon
