#pragma once

#include <memory>

#include "net/client/http_client.h"

namespace trimtab::net {

std::unique_ptr<Transport> make_curl_transport(EventLoop& loop);

}  // namespace trimtab::net
