#pragma once

#include <memory>
#include <string>

#include "net/credentials/access.h"
#include "net/credentials/file_access.h"

namespace trimtab::net {

class TokenSource;

/// Fails if a file or a variable that is needed is missing or unfit. It calls no service.
Result<void> check_access(const Access& access, const Environment& environment = process_environment);

/// Sends requests with a server's headers, credentials, TLS settings and proxy. One whose token is refused is
/// sent once more, with a new one.
class AuthorizedClient {
 public:
  /// `name` is for the log.
  AuthorizedClient(EventLoop& loop, HttpClient& http, const Access& access, std::string name,
                   const Environment& environment = process_environment);
  ~AuthorizedClient();

  /// As `HttpClient::send`. The request's own headers win, and its timeout covers the wait for credentials.
  [[nodiscard]] HttpClient::Transfer send(ClientRequest request, HttpClient::Callback on_done);

 private:
  class Exchange;

  void warn(const Error& error);

  EventLoop& loop_;
  HttpClient& http_;
  std::string name_;
  std::string last_warning_;
  Instant warn_again_at_;
  CommonSource common_;
  /// Null unless the credentials are issued.
  std::unique_ptr<TokenSource> tokens_;
};

}  // namespace trimtab::net
