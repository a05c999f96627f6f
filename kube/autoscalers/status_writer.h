#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "kube/autoscalers/autoscaler.h"
#include "kube/client.h"

namespace trimtab::kube {

/// Writes the status of Autoscalers at a bounded rate. Namespaces take turns, so that a restless one keeps no
/// other waiting.
class StatusWriter {
 public:
  static constexpr int most_in_a_second = 20;

  struct Update {
    std::string uid;
    AutoscalerStatus status;
  };
  struct Callbacks {
    /// Asked when the object's turn has come. None if nothing is to be written any more.
    std::function<std::optional<Update>(const TargetId&)> prepare;
    /// One that has failed is not tried again unless it is asked for.
    std::function<void(const TargetId&, const Update&, const ApiReply&)> on_end;
  };

  StatusWriter(net::EventLoop& loop, Client& client, Callbacks callbacks)
      : loop_(loop), client_(client), callbacks_(std::move(callbacks)), pause_(loop) {}

  /// An object waits once, however often it is asked for.
  void ask_for(const TargetId& id);

 private:
  void line_up(const TargetId& id);
  TargetId take_next();
  void send_soon();
  void send_more();
  void send(const TargetId& id, Update update);

  net::EventLoop& loop_;
  Client& client_;
  Callbacks callbacks_;
  std::set<TargetId> waiting_;
  /// The same, by namespace and in order.
  std::map<std::string, std::deque<std::string>> lines_;
  std::string last_served_;
  std::map<TargetId, Client::Call> under_way_;
  Instant second_ends_ = Instant::min();
  int left_in_second_ = 0;
  net::Timer pause_;
};

}  // namespace trimtab::kube
