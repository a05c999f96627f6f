#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "net/client/proxy.h"
#include "net/url.h"

/// How a server is reached, as configured. Secrets are not here, but in the files that it names. A text or a
/// path is empty where there is none.
namespace trimtab::net {

struct TlsFiles {
  std::filesystem::path ca_file;
  std::filesystem::path cert_file;
  std::filesystem::path key_file;
  std::string server_name;
  bool verify = true;

  bool operator==(const TlsFiles&) const = default;
};

struct BearerTokenFile {
  std::filesystem::path path;

  bool operator==(const BearerTokenFile&) const = default;
};

struct BasicAuth {
  std::string username;
  std::filesystem::path username_file;
  std::filesystem::path password_file;

  bool operator==(const BasicAuth&) const = default;
};

struct SigV4 {
  std::string region;
  std::filesystem::path access_key_file;
  std::filesystem::path secret_key_file;
  std::string profile;
  std::string role_arn;
  std::string external_id;

  bool operator==(const SigV4&) const = default;
};

struct GoogleIam {
  std::filesystem::path credentials_file;
  std::string scope;

  bool operator==(const GoogleIam&) const = default;
};

struct AzureAd {
  struct FederatedToken {
    std::filesystem::path file;

    bool operator==(const FederatedToken&) const = default;
  };
  struct ClientSecret {
    std::filesystem::path file;

    bool operator==(const ClientSecret&) const = default;
  };

  /// The cloud's, unless the environment names another.
  std::string authority;
  std::string scope;
  std::string client_id;
  std::string tenant_id;
  std::variant<FederatedToken, ClientSecret> proof;

  bool operator==(const AzureAd&) const = default;
};

struct OAuth2 {
  std::string client_id;
  std::filesystem::path client_secret_file;
  std::string token_url;
  std::vector<std::string> scopes;
  Parameters endpoint_params;
  /// For `token_url`.
  TlsFiles tls;

  bool operator==(const OAuth2&) const = default;
};

/// The kinds whose credentials may come from a token service, and expire.
using Issuer = std::variant<SigV4, GoogleIam, AzureAd, OAuth2>;
using Authentication = std::variant<std::monostate, BearerTokenFile, BasicAuth, Issuer>;

struct ProxyFromEnvironment {
  bool operator==(const ProxyFromEnvironment&) const = default;
};

struct Access {
  /// Each as `Name: value`.
  std::vector<std::string> headers;
  Authentication authentication;
  TlsFiles tls;
  std::variant<Proxy, ProxyFromEnvironment> proxy;

  bool operator==(const Access&) const = default;
};

}  // namespace trimtab::net
