#include "net/credentials/authorized_client.h"

#include <utility>

#include "core/io/log.h"
#include "net/credentials/token_source.h"

namespace trimtab::net {
namespace {

/// Amazon Managed Service for Prometheus.
constexpr std::string_view aws_service = "aps";
constexpr std::chrono::minutes warning_period(1);

void authorize(ClientRequest& request, const Issued& issued, WallTime now) {
  if (const auto* keys = std::get_if<AwsKeys>(&issued.secret)) {
    sign_for_aws(request, *keys, aws_service, now);
  } else {
    request.headers.push_back("Authorization: Bearer " + std::get<Bearer>(issued.secret).token);
  }
}

/// AWS answers 403 to keys that have expired.
bool refuses(const TransferResult& result, const Issued& issued) {
  const bool has_temporary_keys = std::holds_alternative<AwsKeys>(issued.secret) && issued.expires;
  return result && (result->status == 401 || (result->status == 403 && has_temporary_keys));
}

}  // namespace

/// A request that has to wait for its credentials, or to be told that there are none.
class AuthorizedClient::Exchange {
 public:
  Exchange(AuthorizedClient& client, ClientRequest request, HttpClient::Callback on_done)
      : client_(client), request_(std::move(request)), on_done_(std::move(on_done)), failure_(client.loop_) {}

  void attempt() {
    wait_ = client_.tokens_->get(refused_, request_.proxy, time_left(),
                                 [this](const TokenSource::Source::Outcome& issued) { take_token(issued); });
  }

  void fail_soon(const Error& error) {
    finish_soon(tl::unexpected(TransferFailure{TransferFailure::Kind::no_credentials, error.message}));
  }

 private:
  /// What has been spent counts in whole seconds, so that a repeated timeout is told of in the same words.
  Duration time_left() const {
    const auto spent = std::chrono::floor<std::chrono::seconds>(client_.loop_.steady_now() - began_);
    return std::max(request_.timeout - spent, Duration(1));
  }

  void take_token(const TokenSource::Source::Outcome& issued) {
    if (!issued) {
      fail_soon(issued.error());
    } else if (*issued == refused_) {
      finish_soon(refusal_);
    } else {
      transmit(*issued);
    }
  }

  void transmit(const TokenSource::Source::Shared& issued) {
    ClientRequest request = request_;
    request.timeout = time_left();
    authorize(request, *issued, client_.loop_.wall_now());
    transfer_ = client_.http_.send(std::move(request), [this, issued](TransferResult result) {
      if (refused_ == nullptr && refuses(result, *issued)) {
        refused_ = issued;
        refusal_ = std::move(*result);
        attempt();
      } else {
        finish(std::move(result));
      }
    });
  }

  void finish_soon(TransferResult result) {
    failure_.start(Duration::zero(), [this, result = std::move(result)] { finish(result); });
  }

  // Moved out, because the callback may drop the transfer.
  void finish(TransferResult result) { std::exchange(on_done_, nullptr)(std::move(result)); }

  AuthorizedClient& client_;
  ClientRequest request_;
  HttpClient::Callback on_done_;
  Instant began_ = client_.loop_.steady_now();
  TokenSource::Source::Shared refused_;
  ClientResponse refusal_;
  Timer failure_;
  CredentialWait wait_;
  HttpClient::Transfer transfer_;
};

Result<void> check_access(const Access& access, const Environment& environment) {
  return read_common(access, environment).and_then([&](const ClientRequest& /*readable*/) {
    const auto* issuer = std::get_if<Issuer>(&access.authentication);
    return issuer != nullptr ? check_issuer(*issuer, environment) : Result<void>();
  });
}

AuthorizedClient::AuthorizedClient(EventLoop& loop, HttpClient& http, const Access& access, std::string name,
                                   const Environment& environment)
    : loop_(loop),
      http_(http),
      name_(std::move(name)),
      common_(loop, {common_renewal(access, environment), [this](const Error& error) { warn(error); }}) {
  if (const auto* issuer = std::get_if<Issuer>(&access.authentication)) {
    tokens_ = std::make_unique<TokenSource>(loop, http, *issuer, environment,
                                            [this](const Error& error) { warn(error); });
  }
}

AuthorizedClient::~AuthorizedClient() = default;

HttpClient::Transfer AuthorizedClient::send(ClientRequest request, HttpClient::Callback on_done) {
  const CommonSource::Outcome common = common_.current();
  if (common) {
    add_headers(request, (*common)->headers);
    request.basic_auth = (*common)->basic_auth;
    request.tls = (*common)->tls;
    request.proxy = (*common)->proxy;
  }
  if (common && !tokens_) {
    return http_.send(std::move(request), std::move(on_done));
  }
  const auto exchange = std::make_shared<Exchange>(*this, std::move(request), std::move(on_done));
  if (common) {
    exchange->attempt();
  } else {
    exchange->fail_soon(common.error());
  }
  return exchange;
}

void AuthorizedClient::warn(const Error& error) {
  if (std::exchange(last_warning_, error.message) != error.message || loop_.steady_now() >= warn_again_at_) {
    warn_again_at_ = loop_.steady_now() + warning_period;
    log::warn("keeping the old credentials for {}: {}", name_, error.message);
  }
}

}  // namespace trimtab::net
