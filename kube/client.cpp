#include "kube/client.h"

#include <utility>

#include "core/clock.h"
#include "core/log.h"
#include "kube/json.h"

namespace trimtab::kube {
namespace {

constexpr std::chrono::seconds credentials_lifetime(30);
/// Above the largest object that etcd stores.
constexpr std::size_t largest_object = 8 * mebibyte;

Result<std::string> body_or_error(net::TransferResult result) {
  if (!result) {
    return fail("{}", result.error().message);
  }
  if (result->status / 100 != 2) {
    const std::string message = status_message(result->body);
    return fail("HTTP {}{}{}", result->status, message.empty() ? "" : ": ", message);
  }
  return std::move(result->body);
}

}  // namespace

struct Client::Exchange {
  ApiRequest request;
  Callback on_done;
  bool retried = false;
  net::HttpClient::Transfer transfer;
};

Client::Client(net::EventLoop& loop, config::Kubernetes settings, Credentials credentials)
    : http_(loop),
      settings_(std::move(settings)),
      credentials_(std::make_shared<const Credentials>(std::move(credentials))),
      loaded_at_(steady_now()) {}

Client::Call Client::send(ApiRequest request, Callback on_done) {
  if (steady_now() - loaded_at_ >= credentials_lifetime) {
    reload_credentials();
  }
  auto exchange = std::make_shared<Exchange>(Exchange{std::move(request), std::move(on_done)});
  attempt(*exchange);
  return exchange;
}

void Client::attempt(Exchange& exchange) {
  net::ClientRequest message{.url = credentials_->server + exchange.request.path,
                             .headers = {"Accept: application/json", "Content-Type: application/json"},
                             .body = exchange.request.body,
                             .timeout = exchange.request.timeout,
                             .size_limit = largest_object,
                             .tls = {credentials_, &credentials_->tls},
                             .on_line = exchange.request.on_line};
  if (!credentials_->token.empty()) {
    message.headers.push_back("Authorization: Bearer " + credentials_->token);
  }
  exchange.transfer = http_.send(std::move(message), [this, &exchange](net::TransferResult result) {
    if (result && result->status == 401 && !std::exchange(exchange.retried, true)) {
      reload_credentials();
      attempt(exchange);
      return;
    }
    // Moved out, because the callback may drop the call.
    const Callback on_done = std::move(exchange.on_done);
    on_done(body_or_error(std::move(result)));
  });
}

void Client::reload_credentials() {
  loaded_at_ = steady_now();
  if (auto fresh = load_credentials(settings_)) {
    credentials_ = std::make_shared<const Credentials>(std::move(*fresh));
  } else {
    log::warn("keeping the old Kubernetes credentials: {}", fresh.error().message);
  }
}

}  // namespace trimtab::kube
