#pragma once

#include <string>
#include <string_view>

#include "net/client/http_client.h"

namespace trimtab::net {

struct AwsKeys {
  std::string access_key;
  std::string secret_key;
  /// Empty unless the keys are temporary.
  std::string session_token;
  /// Where they are used.
  std::string region;
};

/// Adds AWS's Signature Version 4, over the body and every header that the request has by now. libcurl has
/// one too, but in Debian 12 that signs the query string unsorted, and a header that is never sent.
void sign_for_aws(ClientRequest& request, const AwsKeys& keys, std::string_view service, WallTime now);

}  // namespace trimtab::net
