#pragma once

#include <string>

#include "config/settings.h"
#include "net/client/http_client.h"

namespace trimtab::query {

/// What all requests to a source have in common, with the secrets from its files.
Result<net::ClientRequest> read_access(const config::Prometheus& source);
/// Differs whenever one of those files has changed.
std::string access_stamp(const config::Prometheus& source);

}  // namespace trimtab::query
