#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "net/client/http_client.h"
#include "net/credentials/access.h"
#include "net/credentials/sigv4.h"

/// How each kind of credentials is come by, as steps that send nothing themselves.
namespace trimtab::net {

struct Bearer {
  std::string token;
};

struct Issued {
  std::variant<Bearer, AwsKeys> secret;
  /// Absent for keys that were merely read.
  std::optional<WallTime> expires;
};

struct TokenCall;
/// The credentials, or the call that leads on to them.
using IssueStep = std::variant<Issued, TokenCall>;

struct TokenCall {
  ClientRequest request;
  /// What no error may repeat, should the service echo it.
  std::vector<std::string> secrets;
  std::function<Result<IssueStep>(const ClientResponse&)> read;
  /// A service of the node itself is never behind a proxy.
  bool is_on_node = false;
};

/// Each reads its files afresh, since they rotate.
Result<IssueStep> first_step(const SigV4& settings, const Environment& environment, WallTime now);
Result<IssueStep> first_step(const GoogleIam& settings, const Environment& environment, WallTime now);
Result<IssueStep> first_step(const AzureAd& settings, const Environment& environment, WallTime now);
Result<IssueStep> first_step(const OAuth2& settings, const Environment& environment, WallTime now);

}  // namespace trimtab::net
