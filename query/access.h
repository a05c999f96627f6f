#pragma once

#include "net/client/http_client.h"
#include "net/credentials/credential_source.h"
#include "query/source.h"

namespace trimtab::query {

/// What all requests to a source have in common, with the secrets from its files.
Result<net::ClientRequest> read_access(const Prometheus& source);

using AccessSource = net::CredentialSource<net::ClientRequest>;

/// Gives that, and reads it again within a second of a change to one of the files.
AccessSource::Provider access_provider(Prometheus source);

}  // namespace trimtab::query
