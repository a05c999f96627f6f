#include "daemon/webhooks.h"

#include <algorithm>

#include "core/io/log.h"
#include "render/json.h"
#include "render/json_replies.h"

namespace trimtab::daemon {
namespace {

using Kind = rules::WebhookEvent::Kind;

constexpr std::size_t most_in_flight = 32;
constexpr std::size_t most_unsent = 8;
constexpr std::size_t largest_answer = 64 * std::size_t{1024};

/// The error has nothing of the URL's path or of the body, which may hold secrets.
Result<std::optional<Replicas>> read_answer(const net::TransferResult& result) {
  if (!result) {
    return fail("{}", result.error().message);
  }
  if (result->status / 100 != 2) {
    return fail("HTTP {}", result->status);
  }
  return render::read_advice(result->body);
}

}  // namespace

Webhooks::Webhooks(net::EventLoop& loop, exporter::ProcessMetrics& metrics, Advise advise)
    : metrics_(metrics), advise_(std::move(advise)), http_(loop) {}

void Webhooks::tell(const rules::WebhookEvent& event) {
  const std::string& url = event.decision->policy->breaker.url;
  Endpoint& endpoint = endpoints_[url];
  const auto [entry, is_new] = endpoint.lines.try_emplace(Subject(*event.decision));
  std::deque<rules::WebhookEvent>& unsent = entry->second.unsent;
  // A webhook that is slower than the cycles hears of openings and closings, and otherwise of the latest
  // state.
  if (!unsent.empty() && unsent.back().kind == Kind::open) {
    unsent.pop_back();
  }
  if (unsent.size() == most_unsent) {
    unsent.pop_front();
  }
  unsent.push_back(event);
  if (is_new) {
    endpoint.waiting.push_back(entry->first);
    send_more(url);
  }
}

void Webhooks::send_more(const std::string& url) {
  Endpoint& endpoint = endpoints_.at(url);
  for (; endpoint.in_flight < most_in_flight && !endpoint.waiting.empty(); ++endpoint.in_flight) {
    Line& line = endpoint.lines.at(endpoint.waiting.front());
    endpoint.waiting.pop_front();
    const rules::WebhookEvent event = std::move(line.unsent.front());
    line.unsent.pop_front();
    line.transfer = http_.send({.url = url,
                                .headers = {"Content-Type: application/json"},
                                .body = render::webhook_json(event),
                                .size_limit = largest_answer},
                               [this, event](const net::TransferResult& result) { finish(event, result); });
  }
  if (endpoint.lines.empty()) {
    endpoints_.erase(url);
  }
}

void Webhooks::finish(const rules::WebhookEvent& event, const net::TransferResult& result) {
  const Subject subject(*event.decision);
  const std::string& url = event.decision->policy->breaker.url;
  Endpoint& endpoint = endpoints_.at(url);
  const std::deque<rules::WebhookEvent>& unsent = endpoint.lines.at(subject).unsent;

  const auto answer = read_answer(result);
  metrics_.record_webhook(answer.has_value());
  if (!answer) {
    log::write(event.kind == Kind::open ? log::Level::debug : log::Level::warn,
               fmt::format("{}: the webhook failed: {}", subject.id.path(), answer.error().message));
  }
  // An answer about one outage says nothing about the next.
  if (event.kind != Kind::closed &&
      std::ranges::count(unsent, Kind::closed, &rules::WebhookEvent::kind) == 0) {
    advise_(*event.decision, answer.value_or(std::nullopt));
  }
  --endpoint.in_flight;
  if (unsent.empty()) {
    endpoint.lines.erase(subject);
  } else {
    endpoint.waiting.push_back(subject);
  }
  send_more(url);
}

}  // namespace trimtab::daemon
