#pragma once

#include <memory>
#include <string>

#include "net/backoff.h"
#include "net/credentials/credential_source.h"
#include "net/credentials/issuing.h"

namespace trimtab::net {

/// Fails if a file or a variable that the issuer needs is missing. It calls no service.
Result<void> check_issuer(const Issuer& issuer, const Environment& environment);

/// Has credentials issued, and again when half of their life has passed.
class TokenSource {
 public:
  using Source = CredentialSource<Issued>;

  /// `on_keeping_old` hears of a failed renewal that has left valid credentials in use.
  TokenSource(EventLoop& loop, HttpClient& http, Issuer issuer, Environment environment,
              std::function<void(const Error&)> on_keeping_old);

  /// As `CredentialSource::get`, or as its `replace` if some have been refused. A token service that is not
  /// on the node is called through `proxy`.
  [[nodiscard]] CredentialWait get(const Source::Shared& refused, std::shared_ptr<const Proxy> proxy,
                                   Duration patience, Source::Callback on_done);

 private:
  void take(const Result<IssueStep>& step, const Source::Deliver& deliver, Duration retry_after = {});
  void send(TokenCall call, const Source::Deliver& deliver);
  Source::Renewal grant(const Issued& issued);
  Source::Renewal failure(std::string_view cause, Duration retry_after = {});

  EventLoop& loop_;
  HttpClient& http_;
  Issuer issuer_;
  Environment environment_;
  std::shared_ptr<const Proxy> proxy_;
  Backoff backoff_;
  /// The host that was last called.
  std::string service_;
  HttpClient::Transfer transfer_;
  Source source_;
};

}  // namespace trimtab::net
