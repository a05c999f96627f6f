#pragma once

#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "kube/client.h"
#include "rules/observation/workload.h"

namespace trimtab::kube {

struct ObjectReference {
  std::string api_version;
  std::string kind;
  TargetId id;
  std::string uid;
};

ObjectReference reference_to(const rules::WorkloadFacts& workload);

struct Event {
  ObjectReference regarding;
  bool is_warning = false;
  std::string reason;
  std::string note;
  /// Tells this occasion from the others with the same reason. Instances that agree on it make one Event.
  std::string occasion;
};

/// Thins out the Events of each object and reason: a burst, and then one now and then.
class EventBudget {
 public:
  static constexpr int burst = 10;
  static constexpr std::chrono::minutes refill{5};

  bool spend(const Event& event, Instant now);

 private:
  /// When each would have its whole burst again.
  std::map<std::pair<std::string, std::string>, Instant> full_at_;
  Instant next_sweep_;
};

/// Sends Events, a few at a time. One that fails is not tried again.
class Events {
 public:
  /// Hears `sent`, `dropped` or `error` for each.
  using Observer = std::function<void(std::string_view result)>;

  Events(Client& client, Observer observer) : client_(client), observer_(std::move(observer)) {}

  void send(const Event& event);

 private:
  void send_more();
  void take_reply(const ApiReply& reply);

  Client& client_;
  Observer observer_;
  EventBudget budget_;
  std::deque<ApiRequest> waiting_;
  std::list<Client::Call> under_way_;
  /// The next failure is logged as a warning from then.
  Instant quiet_until_ = Instant::min();
};

}  // namespace trimtab::kube
