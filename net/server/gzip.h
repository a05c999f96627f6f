#pragma once

#include "net/server/http_message.h"

namespace trimtab::net {

/// Whether its `Accept-Encoding` allows gzip.
bool accepts_gzip(const Request& request);

/// The same response, compressed a piece at a time.
Response gzipped(Response plain);

}  // namespace trimtab::net
