#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include <openssl/types.h>

#include "core/result.h"
#include "core/time.h"

namespace trimtab::net {

/// The first reason in this thread's queue of errors, which is emptied: the next TLS call would take a
/// leftover for its own.
std::string take_tls_error();

/// A server's certificate and key. It asks each client for a certificate, and lets in those without one:
/// judging them is up to `ClientAuthority`.
class ServerIdentity {
 public:
  static Result<ServerIdentity> load(const std::filesystem::path& cert_file,
                                     const std::filesystem::path& key_file);

  SSL_CTX* context() const { return context_.get(); }

 private:
  explicit ServerIdentity(std::shared_ptr<SSL_CTX> context) : context_(std::move(context)) {}

  std::shared_ptr<SSL_CTX> context_;
};

/// Fails unless both are PEM, and the key is unencrypted and the certificate's own.
Result<void> check_key_pair(std::string_view certificate, std::string_view key);

/// The RS256 signature of a JSON Web Token, by an unencrypted key in PEM.
Result<std::string> sign_with_rsa(std::string_view key, std::string_view content);

/// The other end of one TLS connection.
class Peer {
 public:
  explicit Peer(const SSL* connection) : connection_(connection) {}

  bool has_certificate() const;

 private:
  friend class ClientAuthority;

  const SSL* connection_;
  /// The last check that passed. A chain takes far longer to verify than a request to answer.
  std::shared_ptr<X509_STORE> verified_by_;
  Instant verified_until_;
  std::string common_name_;
};

/// The authorities that may vouch for a client.
class ClientAuthority {
 public:
  static Result<ClientAuthority> parse(std::string_view pem);

  /// The common name in the peer's certificate, if that is valid for a client and comes from here.
  Result<std::string> verify(Peer& peer, Instant now) const;

 private:
  explicit ClientAuthority(std::shared_ptr<X509_STORE> store) : store_(std::move(store)) {}

  std::shared_ptr<X509_STORE> store_;
};

}  // namespace trimtab::net
