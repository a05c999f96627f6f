#pragma once

#include <string>
#include <string_view>

#include "net/credentials/issuing.h"

/// What token services answer. An error has the service's own code and explanation, and no other part of the
/// reply.
namespace trimtab::net {

/// RFC 6749, sections 5.1 and 5.2. Its lifetime counts from `asked`.
Result<Issued> read_oauth_reply(const ClientResponse& response, WallTime asked);
/// The XML of AssumeRole and AssumeRoleWithWebIdentity.
Result<Issued> read_sts_reply(const ClientResponse& response, const std::string& region);
/// The JSON of EKS Pod Identity's agent, and of ECS's.
Result<Issued> read_container_reply(const ClientResponse& response, const std::string& region);

/// A call that `read_oauth_reply` ends.
TokenCall oauth_call(ClientRequest request, std::vector<std::string> secrets, WallTime now);

}  // namespace trimtab::net
