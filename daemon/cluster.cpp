#include "daemon/cluster.h"

#include <algorithm>

#include "core/io/log.h"
#include "daemon/change_events.h"

namespace trimtab::daemon {

Cluster::Cluster(net::EventLoop& loop, const kube::ClusterSettings& settings, rules::Engine& engine,
                 exporter::ProcessMetrics& metrics, Callbacks callbacks)
    : loop_(loop),
      settings_(settings),
      engine_(engine),
      metrics_(metrics),
      callbacks_(std::move(callbacks)),
      client_(loop, settings),
      workloads_(loop, client_,
                 {.on_all = std::bind_front(&Cluster::take_workloads, this),
                  .on_one = std::bind_front(&Cluster::take_workload, this),
                  .on_incident = std::bind_front(&Cluster::take_incident, this)}),
      writer_(loop, client_, workloads_,
              {.may_write = [this] { return lease_ && lease_->leads(); },
               .on_end =
                   [this](const TargetId& target, const rules::WriteResult& result) {
                     callbacks_.on_report(engine_.end_write(target, result, loop_.steady_now()));
                   }}),
      events_(client_, std::bind_front(&exporter::ProcessMetrics::record_event, &metrics)) {}

void Cluster::configure(const config::Settings& settings, const rules::RuleEdits& edits) {
  configure_lease(settings);
  configure_freezes(settings);
  workloads_.apply(edits);
}

rules::Rules Cluster::configure_teams(const std::shared_ptr<const config::Settings>& settings) {
  if (!settings->autoscalers) {
    teams_.reset();
    return {};
  }
  if (!teams_) {
    teams_.emplace(loop_, client_, engine_, metrics_,
                   Teams::Callbacks{.on_edits = callbacks_.on_edits,
                                    .on_listed = callbacks_.on_listed,
                                    .leads = [this] { return lease_ && lease_->leads(); },
                                    .on_event = std::bind_front(&kube::Events::send, &events_),
                                    .on_incident = std::bind_front(&Cluster::take_incident, this)});
  }
  return teams_->configure(settings);
}

void Cluster::configure_freezes(const config::Settings& settings) {
  const bool is_required = settings.freezes == config::FreezeFollowing::always;
  const kube::FreezeReader::Settings wanted{settings.lease.name_space.value_or(client_.own_namespace()),
                                            is_required, is_required || lease_};
  if (settings.freezes == config::FreezeFollowing::never) {
    freezes_.reset();
    engine_.set_freezes({});
  } else if (!freezes_ || freezes_->settings() != wanted) {
    freezes_.emplace(loop_, client_, wanted, std::bind_front(&Cluster::take_freezes, this));
  }
}

void Cluster::take_freezes(const rules::Freezes& freezes) {
  engine_.set_freezes(freezes);
  callbacks_.on_settled();
}

void Cluster::note_decision(const TargetId& target) {
  if (teams_) {
    teams_->review_soon(target);
  }
}

void Cluster::note_cycle() {
  if (teams_) {
    teams_->review_all_soon();
  }
}

// Whoever has written an Autoscaler looks there first.
void Cluster::send_events(std::vector<kube::Event> events, const TargetId& target) {
  const auto owner = teams_ && !events.empty() ? teams_->owner_of(target) : std::nullopt;
  for (kube::Event& event : events) {
    events_.send(event);
    // Its condition `Ready` makes the Event for a bad annotation.
    if (owner && event.reason != "InvalidAnnotation") {
      event.regarding = *owner;
      events_.send(event);
    }
  }
}

void Cluster::configure_lease(const config::Settings& settings) {
  const bool writes = settings.autoscalers || std::ranges::any_of(settings.rules, rules::writes);
  if (writes && lease_ && lease_->settings() == settings.lease) {
    return;
  }
  lease_.reset();
  take_leadership({.detail = "it has not been read yet", .is_awaited = true});
  if (writes) {
    lease_.emplace(loop_, client_, settings.lease, std::bind_front(&Cluster::take_leadership, this));
  }
}

bool Cluster::settled(const rules::Rule& rule) const {
  return workloads_.settled(rule.id) && (!lease_ || lease_->settled() || !watches(rule)) &&
         (!freezes_ || freezes_->settled());
}

// Whose write a new count is depends on who leads.
void Cluster::refresh_leadership() {
  if (lease_) {
    lease_->look_at_clock();
  }
}

void Cluster::take_workloads(const rules::PartId& part, rules::WorkloadCache workloads) {
  refresh_leadership();
  callbacks_.on_report(engine_.replace_workloads(part, std::move(workloads), loop_.steady_now()));
  callbacks_.on_settled();
}

void Cluster::take_workload(const rules::PartId& part, const TargetId& target,
                            std::shared_ptr<const rules::WorkloadFacts> facts) {
  refresh_leadership();
  callbacks_.on_report(engine_.update_workload(part, target, std::move(facts), loop_.steady_now()));
}

void Cluster::take_leadership(const rules::Leadership& leadership) {
  const bool leads = leadership.role == rules::Leadership::Role::leader;
  metrics_.record_leadership(leads);
  // What became true while nobody led has not been told.
  if (const auto snapshot = leads ? engine_.snapshot() : nullptr) {
    for (const rules::Snapshot::Entry& decision : snapshot->decisions) {
      send_events(standing_events_of(*decision), decision->target);
    }
    note_cycle();
  }
  callbacks_.on_report(engine_.set_leadership(leadership, loop_.steady_now()));
  callbacks_.on_settled();
}

void Cluster::take_incident(const kube::Incident& incident) {
  if (incident.fault) {
    metrics_.record_watch_error(incident.kind.name);
    log::write(incident.is_news ? log::Level::warn : log::Level::debug, incident.fault->detail);
  } else {
    log::info("watching the kind {} again", incident.kind.name);
  }
}

void Cluster::note_sources(const std::map<std::string, bool>& answered) {
  std::map<std::string, bool> by_key;
  for (const auto& [source, has_answered] : answered) {
    by_key.emplace(query::key_of_source(source), has_answered);
  }
  if (lease_) {
    lease_->note_sources(by_key);
  }
}

void Cluster::carry_out(const rules::Report& report) {
  for (const TargetId& target : report.cancelled_writes) {
    writer_.cancel(target);
  }
  for (const rules::WriteOrder& order : report.writes) {
    writer_.write(order);
  }
  if (lease_ && !lease_->leads()) {
    return;
  }
  for (const rules::Change& change : report.changes) {
    send_events(events_of(change), change.after->target);
    note_decision(change.after->target);
  }
}

void Cluster::leave(std::function<void()> on_done) {
  writer_.cancel();
  if (lease_) {
    lease_->release(std::move(on_done));
  } else {
    on_done();
  }
}

}  // namespace trimtab::daemon
