#include "kube/workloads/version_watch.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace trimtab::kube {
namespace {

WatchSpec under_former_name(WatchSpec spec) {
  spec.kind.name.insert(0, "Temporal");
  return spec;
}

const VersionState* find_version(const KindWatch& stream, const TargetId& deployment) {
  const std::vector<TargetId> owners = stream.store().about(deployment);
  if (stream.lost() || owners.empty()) {
    return nullptr;
  }
  return &std::get<VersionStates>(stream.store().find(owners.front())->object.body).at(deployment.name);
}

}  // namespace

VersionWatch::VersionWatch(net::EventLoop& loop, Client& client, const WatchSpec& spec, Callbacks callbacks)
    : loop_(loop),
      callbacks_(std::move(callbacks)),
      delay_(loop),
      present_(loop, client, spec, callbacks_for(&present_)),
      former_(loop, client, under_former_name(spec), callbacks_for(&former_)) {}

KindWatch::Callbacks VersionWatch::callbacks_for(const KindWatch* stream) {
  return {.on_object = [this](const KindWatch& /*stream*/,
                              const Store::Touched& touched) { take_object(touched); },
          .on_whole = [this](const KindWatch& /*stream*/) { take_whole(); },
          .on_incident = [this, stream](const Incident& incident) { take_incident(*stream, incident); }};
}

const KindWatch& VersionWatch::needed() const {
  return present_.is_missing() && !former_.is_missing() ? former_ : present_;
}

// A controller that knows both kinds leaves the status of the former as it was. One whose clock is ahead
// zeroes a drained version before the delay has ended here, and that is not to be undone.
std::optional<std::string> VersionWatch::state_of(const TargetId& deployment, bool is_at_zero) const {
  for (const KindWatch* stream : {&present_, &former_}) {
    if (const VersionState* version = find_version(*stream, deployment)) {
      return !is_at_zero && loop_.wall_now() < version->kept_until ? "Draining" : version->name;
    }
  }
  return std::nullopt;
}

void VersionWatch::take_object(const Store::Touched& touched) {
  await_end_of_delay();
  for (const std::string& subject : touched.subjects) {
    callbacks_.on_version({touched.id.name_space, subject});
  }
}

void VersionWatch::take_whole() {
  await_end_of_delay();
  callbacks_.on_whole();
}

// It is no failure that one of the kinds is missing, and a failure of the one that is not needed is told of
// only once.
void VersionWatch::take_incident(const KindWatch& stream, const Incident& incident) const {
  if (&stream == &needed() || (incident.is_news && !stream.is_missing())) {
    callbacks_.on_incident(incident);
  } else if (incident.is_news && present_.is_missing() && former_.is_missing()) {
    callbacks_.on_incident({present_.spec().kind, present_.lost()});
  }
}

// No object changes when a delay ends.
void VersionWatch::await_end_of_delay() {
  const WallTime now = loop_.wall_now();
  WallTime next = WallTime::max();
  for (const KindWatch* stream : {&present_, &former_}) {
    for (const auto& [id, entry] : stream->store().entries()) {
      for (const auto& [name, version] : std::get<VersionStates>(entry.object.body)) {
        next = version.kept_until > now ? std::min(next, version.kept_until) : next;
      }
    }
  }
  delay_.cancel();
  if (next != WallTime::max()) {
    // The wall clock may be set meanwhile.
    delay_.start(std::min<Duration>(next - now, std::chrono::hours(1)), [this] { take_whole(); });
  }
}

}  // namespace trimtab::kube
