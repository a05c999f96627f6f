#include "daemon/teams/teams.h"

#include <utility>

#include "core/io/log.h"
#include "core/names.h"
#include "daemon/teams/autoscaler_status.h"

namespace trimtab::daemon {
namespace {

using Standing = config::Roster::Standing;

constexpr std::chrono::minutes warning_period(10);
constexpr Duration longest_gathering(1000);

kube::ObjectReference reference_to(const kube::AutoscalerObject& object) {
  return {fmt::format("{}/{}", autoscaler_group, autoscaler_version), std::string(autoscaler_kind), object.id,
          object.uid};
}

/// None unless the spec has newly been found wanting, or wanting in another way.
std::optional<kube::Event> warning_of(const kube::AutoscalerObject& object,
                                      const kube::AutoscalerStatus& next) {
  const kube::Condition& ready = *next.condition(ready_condition);
  const kube::Condition* before = object.status.condition(ready_condition);
  if (ready.is_true || (before != nullptr && before->reason == ready.reason &&
                        object.status.observed_generation == next.observed_generation)) {
    return std::nullopt;
  }
  return kube::Event{reference_to(object), true, ready.reason, ready.message,
                     fmt::format("{} {}", next.observed_generation, ready.since)};
}

}  // namespace

Teams::Teams(net::EventLoop& loop, kube::Client& client, const rules::Engine& engine,
             exporter::ProcessMetrics& metrics, Callbacks callbacks)
    : loop_(loop),
      client_(client),
      engine_(engine),
      metrics_(metrics),
      callbacks_(std::move(callbacks)),
      roster_(std::bind_front(&rules::Engine::is_listed_by, &engine)),
      writer_(loop, client,
              {std::bind_front(&Teams::prepare, this), std::bind_front(&Teams::end_write, this)}),
      gathering_(loop),
      review_(loop) {}

Teams::~Teams() {
  metrics_.record_autoscalers(0, 0);
}

rules::Rules Teams::configure(std::shared_ptr<const config::Settings> settings) {
  if (const kube::AutoscalerScope& scope = settings->autoscalers->scope;
      !watch_ || watch_->scope() != scope) {
    watch_.emplace(loop_, client_, scope,
                   kube::AutoscalerWatch::Callbacks{std::bind_front(&Teams::take_all, this),
                                                    std::bind_front(&Teams::take_one, this),
                                                    std::bind_front(&Teams::take_incident, this)});
  }
  gathering_time_ = std::min(settings->interval / 4, longest_gathering);
  const rules::Rules before = roster_.rules();
  roster_.configure(std::move(settings));
  for (const rules::Rule& rule : before) {
    if (const auto standing = roster_.standing_of(*rule.name()); standing->rule == nullptr) {
      log::warn("{} is no longer autoscaled: {}", rule.origin, standing->refusal->message);
    }
  }
  return roster_.rules();
}

void Teams::take_all(std::vector<kube::AutoscalerObject> objects) {
  edited_.clear();
  apply(roster_.replace(std::move(objects)));
  mark_listed();
}

void Teams::take_one(kube::AutoscalerObject object) {
  if (!edited_.contains(object.id) && !roster_.is_edit(object)) {
    roster_.put(std::move(object));
    return;
  }
  const TargetId id = object.id;
  edited_.insert_or_assign(id, std::move(object));
  if (!gathering_.running()) {
    take_edited();
  }
}

void Teams::take_edited() {
  if (!edited_.empty()) {
    gathering_.start(gathering_time_, [this] { take_edited(); });
  }
  for (const auto& [id, object] : std::exchange(edited_, {})) {
    apply(object.is_being_deleted ? roster_.erase(id) : roster_.put(object));
  }
}

void Teams::take_incident(const kube::Incident& incident) {
  callbacks_.on_incident(incident);
  mark_listed();
}

void Teams::mark_listed() {
  if (!std::exchange(has_listed_, true)) {
    callbacks_.on_listed();
  }
}

void Teams::apply(const config::Roster::Changes& changes) {
  if (!changes.edits.removed.empty() || !changes.edits.upserted.empty()) {
    callbacks_.on_edits(changes.edits);
  }
  for (const TargetId& id : changes.objects) {
    review_soon(id);
  }
}

void Teams::review_soon(const TargetId& target) {
  if (roster_.standing_of(target)) {
    due_.insert(target);
    start_review();
  }
}

void Teams::review_all_soon() {
  are_all_due_ = true;
  start_review();
}

// Not at once: a review may edit the rules, and the caller may be in the middle of deciding one.
void Teams::start_review() {
  if (!review_.running()) {
    review_.start(Duration::zero(), [this] { review(); });
  }
}

void Teams::review() {
  const std::set<TargetId> due = std::exchange(due_, {});
  if (std::exchange(are_all_due_, false)) {
    review_all();
    return;
  }
  for (const TargetId& id : due) {
    review(id);
  }
}

void Teams::review_all() {
  apply(roster_.follow_fleets());
  std::size_t ready = 0;
  std::size_t unready = 0;
  for (const TargetId& id : roster_.objects()) {
    if (const std::optional<bool> is_ready = review(id)) {
      ++(*is_ready ? ready : unready);
    }
  }
  metrics_.record_autoscalers(ready, unready);
}

std::optional<bool> Teams::review(const TargetId& id) {
  judge_queries(id);
  const std::optional<Standing> standing = roster_.standing_of(id);
  const auto status = standing ? present_status(*standing) : std::nullopt;
  if (!status) {
    return std::nullopt;
  }
  if (callbacks_.leads() && is_worth_writing(*status, standing->object.status)) {
    writer_.ask_for(id);
  }
  return status->condition(ready_condition)->is_true;
}

void Teams::judge_queries(const TargetId& id) {
  const std::optional<Standing> standing = roster_.standing_of(id);
  const rules::Decision* decision = standing ? decision_of(*standing) : nullptr;
  if (decision == nullptr) {
    return;
  }
  if (const rules::Reading* refused = refused_reading(*decision)) {
    apply(roster_.note_refusal(id, refused->name, describe_refusal(*refused)));
  } else if (has_all_answers(*decision)) {
    roster_.note_acceptance(id);
  }
}

const rules::Decision* Teams::decision_of(const Standing& standing) const {
  const rules::Decision* decision =
      standing.rule != nullptr ? engine_.decision_of(standing.object.id) : nullptr;
  return decision != nullptr && decision->policy.get() == standing.rule->policy() ? decision : nullptr;
}

std::optional<kube::AutoscalerStatus> Teams::present_status(const Standing& standing) const {
  const rules::Decision* decision = decision_of(standing);
  const bool is_undecided = standing.rule != nullptr && decision == nullptr;
  return is_undecided ? std::nullopt : std::optional(status_of(standing, decision, loop_.wall_now()));
}

std::optional<kube::ObjectReference> Teams::owner_of(const TargetId& target) const {
  const std::optional<Standing> standing = roster_.standing_of(target);
  return standing && standing->rule != nullptr ? std::optional(reference_to(standing->object)) : std::nullopt;
}

std::optional<Teams::Update> Teams::prepare(const TargetId& id) const {
  const std::optional<Standing> standing = roster_.standing_of(id);
  auto status = standing && callbacks_.leads() ? present_status(*standing) : std::nullopt;
  if (!status || !is_worth_writing(*status, standing->object.status)) {
    return std::nullopt;
  }
  if (const auto warning = warning_of(standing->object, *status)) {
    callbacks_.on_event(*warning);
  }
  return Update{standing->object.uid, std::move(*status)};
}

// One that has failed is asked for again at the end of the next cycle.
void Teams::end_write(const TargetId& id, const Update& update, const kube::ApiReply& reply) {
  metrics_.record_status_write(reply.has_value());
  if (reply) {
    roster_.note_status(id, update.uid, update.status);
  } else if (reply.error().status != 404 && loop_.steady_now() >= quiet_until_) {
    quiet_until_ = loop_.steady_now() + warning_period;
    log::warn("cannot write the status of the Autoscaler {}: {}", id.path(), reply.error().message);
  }
}

}  // namespace trimtab::daemon
