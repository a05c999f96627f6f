#include "kube/client.h"

#include <utility>

#include "kube/json.h"

namespace trimtab::kube {
namespace {

ApiReply body_or_error(net::TransferResult result) {
  if (!result) {
    return tl::unexpected(ApiError{{result.error().message}});
  }
  if (result->status / 100 != 2) {
    const std::string message = status_message(result->body);
    return tl::unexpected(
        ApiError{{fmt::format("HTTP {}{}{}", result->status, message.empty() ? "" : ": ", message)},
                 result->status,
                 result->retry_after});
  }
  return std::move(result->body);
}

}  // namespace

struct Client::Exchange {
  Exchange(net::EventLoop& loop, ApiRequest sent, Callback callback)
      : request(std::move(sent)),
        on_done(std::move(callback)),
        deadline(loop.steady_now() + request.timeout),
        failure(loop) {}

  void finish(const ApiReply& reply) {
    // Moved out, because the callback may drop the call.
    std::exchange(on_done, nullptr)(reply);
  }
  void fail_soon(const std::string& message) {
    failure.start(Duration::zero(), [this, message] { finish(tl::unexpected(ApiError{{message}})); });
  }
  /// In whole seconds, so that a repeated timeout is told of in the same words.
  Duration time_left(Instant now) const {
    return std::min<Duration>(std::chrono::ceil<std::chrono::seconds>(deadline - now), request.timeout);
  }

  ApiRequest request;
  Callback on_done;
  Instant deadline;
  bool retried = false;
  net::Timer failure;
  net::CredentialWait wait;
  net::HttpClient::Transfer transfer;
};

Client::Client(net::EventLoop& loop, ClusterSettings settings)
    : loop_(loop), http_(loop), login_(loop, std::move(settings)) {}

Client::Call Client::send(ApiRequest request, Callback on_done) {
  auto exchange = std::make_shared<Exchange>(loop_, std::move(request), std::move(on_done));
  attempt(*exchange);
  return exchange;
}

void Client::attempt(Exchange& exchange) {
  const auto go_on = [this, &exchange](const Login::Source::Outcome& credentials) {
    if (const Duration left = exchange.time_left(loop_.steady_now()); left <= Duration::zero()) {
      exchange.fail_soon(net::no_credentials_in_time);
    } else if (credentials) {
      transmit(exchange, *credentials, left);
    } else {
      exchange.fail_soon(credentials.error().message);
    }
  };
  exchange.wait = login_.get(exchange.time_left(loop_.steady_now()), go_on);
}

void Client::transmit(Exchange& exchange, const std::shared_ptr<const Credentials>& credentials,
                      Duration timeout) {
  const ApiRequest& request = exchange.request;
  net::ClientRequest message{
      .url = credentials->server + request.path,
      .headers = {"Accept: application/json", fmt::format("Content-Type: {}", request.content_type)},
      .method = request.method,
      .body = request.body,
      .timeout = timeout,
      .size_limit = request.size_limit,
      .tls = {credentials, &credentials->tls},
      .proxy = {credentials, &credentials->proxy},
      .on_line = request.on_line,
      .on_open = request.on_open};
  if (!credentials->token.empty()) {
    message.headers.push_back("Authorization: Bearer " + credentials->token);
  }
  exchange.transfer =
      http_.send(std::move(message), [this, &exchange, credentials](net::TransferResult result) {
        if (result && result->status == 401 && !std::exchange(exchange.retried, true)) {
          login_.reject(credentials);
          attempt(exchange);
        } else {
          exchange.finish(body_or_error(std::move(result)));
        }
      });
}

}  // namespace trimtab::kube
