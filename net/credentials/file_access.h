#pragma once

#include "net/client/http_client.h"
#include "net/credentials/access.h"
#include "net/credentials/credential_source.h"

namespace trimtab::net {

/// What all requests to a server have in common, with the secrets that need no token service.
Result<ClientRequest> read_common(const Access& access, const Environment& environment);

using CommonSource = CredentialSource<ClientRequest>;

/// Gives that, and reads it again within a second of a change to one of the files.
CommonSource::Renew common_renewal(Access access, Environment environment);

}  // namespace trimtab::net
