#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "exporter/metrics/process_metrics.h"
#include "net/client/http_client.h"
#include "rules/report.h"

namespace trimtab::daemon {

/// Calls the webhooks of open breakers, beside the cycles. A target's events arrive in order, one at a time.
class Webhooks {
 public:
  /// Takes each answer, or the lack of one.
  using Advise = std::function<void(const rules::Decision& told, std::optional<Replicas> advice)>;

  Webhooks(net::EventLoop& loop, exporter::ProcessMetrics& metrics, Advise advise);

  void tell(const rules::WebhookEvent& event);

 private:
  /// A pool may have the name of a target.
  struct Subject {
    TargetId id;
    bool is_pool;

    explicit Subject(const rules::Decision& decision) : id(decision.target), is_pool(decision.is_pool()) {}
    auto operator<=>(const Subject&) const = default;
  };

  struct Line {
    std::deque<rules::WebhookEvent> unsent;
    net::HttpClient::Transfer transfer;
  };
  /// For each URL, so that a slow one takes no room from the others.
  struct Endpoint {
    std::map<Subject, Line> lines;
    /// The lines that have an event and no call under way.
    std::deque<Subject> waiting;
    std::size_t in_flight = 0;
  };

  void send_more(const std::string& url);
  void finish(const rules::WebhookEvent& event, const net::TransferResult& result);

  exporter::ProcessMetrics& metrics_;
  Advise advise_;
  net::HttpClient http_;
  std::map<std::string, Endpoint> endpoints_;
};

}  // namespace trimtab::daemon
