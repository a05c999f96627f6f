#pragma once

#include <string>

#include "net/client/http_client.h"
#include "query/source.h"

namespace trimtab::query {

/// What all requests to a source have in common, with the secrets from its files.
Result<net::ClientRequest> read_access(const Prometheus& source);
/// Differs whenever one of those files has changed.
std::string access_stamp(const Prometheus& source);

}  // namespace trimtab::query
