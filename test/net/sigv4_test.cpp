#include "net/credentials/sigv4.h"

#include <gmock/gmock.h>

namespace trimtab::net {
namespace {

/// The expected signatures are those that botocore gives for the same requests.
std::vector<std::string> signed_headers_of(ClientRequest request, const std::string& session_token) {
  sign_for_aws(request, {"AKIATEST", "secret/key", session_token, "eu-west-1"}, "aps",
               *parse_rfc3339("2026-01-02T12:00:00Z"));
  return request.headers;
}

constexpr const char* credential =
    "Authorization: AWS4-HMAC-SHA256 Credential=AKIATEST/20260102/eu-west-1/aps/aws4_request, ";

TEST(SigV4, SortsTheQueryEncodesThePathAgainAndTrimsHeaders) {
  const auto headers = signed_headers_of(
      {.url = "https://aps.example.com:8443/workspaces/ws%201/api/v1/query?z=a%20b%2Fc&a=2&a=1&flag",
       .headers = {form_content_type, "X-Team:   a   b "},
       .body = "query=up"},
      "session/token=");
  EXPECT_EQ(headers.back(), std::string(credential) +
                                "SignedHeaders=content-type;host;x-amz-date;x-amz-security-token;x-team, "
                                "Signature=a39712f395ae6e2a7c4ac9b0aef64645bdd32d22681460b73a3c654233438458");
}

TEST(SigV4, SendsTheHostThatItSignsWithoutTheDefaultPort) {
  EXPECT_THAT(
      signed_headers_of({.url = "https://aps.example.com:443"}, ""),
      testing::ElementsAre("Host: aps.example.com", "X-Amz-Date: 20260102T120000Z",
                           std::string(credential) +
                               "SignedHeaders=host;x-amz-date, "
                               "Signature=44ff9e5f91ffc738636dc2c6c0f1e60e875469647d873f71d3e3f275f1c1e4ea"));
}

}  // namespace
}  // namespace trimtab::net
