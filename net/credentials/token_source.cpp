#include "net/credentials/token_source.h"

#include <algorithm>
#include <array>

#include <boost/algorithm/string/replace.hpp>

#include "core/text.h"
#include "net/url.h"

namespace trimtab::net {
namespace {

/// However often a server refuses what it has issued, a token service is not called more often than this.
constexpr Duration token_rest = std::chrono::seconds(1);
/// Credentials are given up that long before they expire, so that none expires on its way.
constexpr Duration widest_margin = std::chrono::seconds(10);

std::string_view key_of(const Issuer& issuer) {
  constexpr std::array<std::string_view, std::variant_size_v<Issuer>> keys{"sigv4", "google_iam", "azuread",
                                                                           "oauth2"};
  return keys.at(issuer.index());
}

Result<IssueStep> begin_issuing(const Issuer& issuer, const Environment& environment, WallTime now) {
  return std::visit([&](const auto& settings) { return first_step(settings, environment, now); }, issuer);
}

std::string without_secrets(std::string message, const std::vector<std::string>& secrets) {
  for (const std::string& secret : secrets) {
    boost::algorithm::replace_all(message, secret, "<secret>");
    boost::algorithm::replace_all(message, percent_encode(secret), "<secret>");
  }
  return printable(message, 500);
}

}  // namespace

Result<void> check_issuer(const Issuer& issuer, const Environment& environment) {
  const auto step = begin_issuing(issuer, environment, {});
  return step ? Result<void>() : fail("{}: {}", key_of(issuer), step.error().message);
}

TokenSource::TokenSource(EventLoop& loop, HttpClient& http, Issuer issuer, Environment environment,
                         std::function<void(const Error&)> on_keeping_old)
    : loop_(loop),
      http_(http),
      issuer_(std::move(issuer)),
      environment_(std::move(environment)),
      source_(loop, {.renew =
                         [this](const Source::Shared& /*old*/, const Source::Deliver& deliver) {
                           take(begin_issuing(issuer_, environment_, loop_.wall_now()), deliver);
                           return nullptr;
                         },
                     .on_keeping_old = std::move(on_keeping_old),
                     .rest = token_rest}) {}

CredentialWait TokenSource::get(const Source::Shared& refused, std::shared_ptr<const Proxy> proxy,
                                Duration patience, Source::Callback on_done) {
  proxy_ = std::move(proxy);
  const auto name_service = [this, on_done = std::move(on_done)](const Source::Outcome& outcome) {
    if (outcome || outcome.error().message != no_credentials_in_time) {
      on_done(outcome);
    } else {
      on_done(fail("{}: the token service {} has not answered in time", key_of(issuer_), service_));
    }
  };
  return refused ? source_.replace(refused, patience, name_service) : source_.get(patience, name_service);
}

void TokenSource::take(const Result<IssueStep>& step, const Source::Deliver& deliver, Duration retry_after) {
  if (!step) {
    deliver(failure(step.error().message, retry_after));
  } else if (const auto* call = std::get_if<TokenCall>(&*step)) {
    send(*call, deliver);
  } else {
    deliver(grant(std::get<Issued>(*step)));
  }
}

void TokenSource::send(TokenCall call, const Source::Deliver& deliver) {
  service_ = split_url(call.request.url).authority();
  ClientRequest request = std::move(call.request);
  request.proxy = call.is_on_node ? nullptr : proxy_;
  transfer_ =
      http_.send(std::move(request), [this, read = std::move(call.read), secrets = std::move(call.secrets),
                                      deliver](const TransferResult& result) {
        const Result<IssueStep> next = result ? read(*result) : fail("{}", result.error().message);
        const auto blame = [&](const Error& error) {
          return Error{
              fmt::format("the token service {}: {}", service_, without_secrets(error.message, secrets))};
        };
        take(next.map_error(blame), deliver, result ? result->retry_after : Duration());
      });
}

TokenSource::Source::Renewal TokenSource::grant(const Issued& issued) {
  const auto shared = std::make_shared<const Issued>(issued);
  if (!issued.expires) {
    return Grant<Issued>{shared, file_look_period};
  }
  const Duration lifetime = *issued.expires - loop_.wall_now();
  if (lifetime <= Duration::zero()) {
    return failure(fmt::format("what the token service {} issued has already expired by this machine's clock",
                               service_));
  }
  return Grant<Issued>{shared, lifetime / 2, lifetime - std::min(lifetime / 10, widest_margin)};
}

TokenSource::Source::Renewal TokenSource::failure(std::string_view cause, Duration retry_after) {
  return tl::unexpected(RenewalError{{fmt::format("{}: {}", key_of(issuer_), cause)},
                                     backoff_.next(loop_.steady_now(), retry_after)});
}

}  // namespace trimtab::net
