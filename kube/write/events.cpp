#include "kube/write/events.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "core/io/log.h"
#include "core/names.h"
#include "core/text.h"
#include "kube/identity.h"

namespace trimtab::kube {
namespace {

constexpr std::size_t most_events_under_way = 2;
constexpr std::size_t most_waiting = 1000;
/// The API server takes 1 KiB.
constexpr std::size_t longest_note = 1000;
constexpr std::chrono::minutes warning_period(10);

std::string event_body(const Event& event, WallTime time) {
  namespace json = boost::json;
  const ObjectReference& object = event.regarding;
  const std::string name = fmt::format("{}.{:016x}", field_manager,
                                       std::hash<std::string>()(object.uid + event.reason + event.occasion));
  return json::serialize(json::object{{"apiVersion", "events.k8s.io/v1"},
                                      {"kind", "Event"},
                                      {"metadata", json::object{{"name", name}}},
                                      {"regarding", json::object{{"apiVersion", object.api_version},
                                                                 {"kind", object.kind},
                                                                 {"namespace", object.id.name_space},
                                                                 {"name", object.id.name},
                                                                 {"uid", object.uid}}},
                                      {"eventTime", format_micro_time(time)},
                                      {"reportingController", field_manager},
                                      {"reportingInstance", instance_name()},
                                      {"type", event.is_warning ? "Warning" : "Normal"},
                                      {"action", "Scale"},
                                      {"reason", event.reason},
                                      {"note", printable(event.note, longest_note)}});
}

}  // namespace

ObjectReference reference_to(const rules::WorkloadFacts& workload) {
  return {workload.object.api_version(),
          workload.object.kind.name,
          {workload.name_space, workload.object.name},
          workload.uid};
}

bool EventBudget::spend(const Event& event, Instant now) {
  if (now >= next_sweep_) {
    std::erase_if(full_at_, [&](const auto& entry) { return entry.second <= now; });
    next_sweep_ = now + refill;
  }
  Instant& full_at = full_at_.try_emplace({event.regarding.uid, event.reason}, now).first->second;
  const Instant after = std::max(full_at, now) + refill;
  if (after - now > burst * refill) {
    return false;
  }
  full_at = after;
  return true;
}

void Events::send(const Event& event) {
  const Moment now = client_.loop().now();
  if (waiting_.size() >= most_waiting || !budget_.spend(event, now.steady)) {
    observer_("dropped");
    return;
  }
  waiting_.push_back({.path = fmt::format("/apis/events.k8s.io/v1/namespaces/{}/events",
                                          percent_encode(event.regarding.id.name_space)),
                      .body = event_body(event, now.wall)});
  send_more();
}

void Events::send_more() {
  for (; under_way_.size() < most_events_under_way && !waiting_.empty(); waiting_.pop_front()) {
    const auto call = under_way_.emplace(under_way_.end());
    *call = client_.send(std::move(waiting_.front()), [this, call](const ApiReply& reply) {
      take_reply(reply);
      under_way_.erase(call);
      send_more();
    });
  }
}

void Events::take_reply(const ApiReply& reply) {
  const bool exists = reply || reply.error().status == 409;
  observer_(exists ? "sent" : "error");
  if (!exists && client_.loop().steady_now() >= quiet_until_) {
    quiet_until_ = client_.loop().steady_now() + warning_period;
    log::warn("cannot create an Event: {}", reply.error().message);
  }
}

}  // namespace trimtab::kube
