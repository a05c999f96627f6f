#include <algorithm>

#include <boost/json/serialize.hpp>
#include <openssl/evp.h>

#include "core/io/file.h"
#include "core/json_text.h"
#include "core/text.h"
#include "net/credentials/issuing.h"
#include "net/credentials/token_reply.h"
#include "net/tls.h"
#include "net/url.h"

namespace trimtab::net {
namespace {

/// The most that Google accepts.
constexpr std::chrono::hours assertion_lifetime(1);

std::string base64_for_url(std::string_view text) {
  const std::vector<unsigned char> bytes(text.begin(), text.end());
  std::vector<unsigned char> letters((4 * ((bytes.size() + 2) / 3)) + 1);
  const int size = EVP_EncodeBlock(letters.data(), bytes.data(), static_cast<int>(bytes.size()));
  std::string encoded(letters.begin(), letters.begin() + size);
  std::ranges::replace(encoded, '+', '-');
  std::ranges::replace(encoded, '/', '_');
  std::erase(encoded, '=');
  return encoded;
}

Result<std::string> signed_assertion(const boost::json::value& key_file, const std::string& audience,
                                     const std::string& scope, WallTime now) {
  const auto issued = std::chrono::floor<std::chrono::seconds>(now.time_since_epoch());
  const boost::json::object header{
      {"alg", "RS256"}, {"typ", "JWT"}, {"kid", json_text(key_file, "private_key_id")}};
  const boost::json::object claims{{"iss", json_text(key_file, "client_email")},
                                   {"scope", scope},
                                   {"aud", audience},
                                   {"iat", issued.count()},
                                   {"exp", (issued + assertion_lifetime).count()}};
  const std::string content =
      base64_for_url(boost::json::serialize(header)) + '.' + base64_for_url(boost::json::serialize(claims));
  return sign_with_rsa(json_text(key_file, "private_key"), content).map([&](const std::string& signature) {
    return content + '.' + base64_for_url(signature);
  });
}

Result<IssueStep> ask_with_key(const boost::json::value& key_file, const std::string& scope, WallTime now) {
  if (json_text(key_file, "type") != "service_account" || json_text(key_file, "client_email").empty()) {
    return fail("it is not the JSON key of a service account");
  }
  const auto url = parse_url(json_text(key_file, "token_uri"));
  if (!url) {
    return fail("`token_uri`: {}", url.error().message);
  }
  const auto assertion = signed_assertion(key_file, *url, scope, now);
  if (!assertion) {
    return fail("`private_key`: {}", assertion.error().message);
  }
  return oauth_call(form_post(*url, {{"grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"},
                                     {"assertion", *assertion}}),
                    {*assertion}, now);
}

Result<IssueStep> ask_metadata_server(const Environment& environment, WallTime now) {
  const std::string host = environment("GCE_METADATA_HOST");
  const auto url =
      parse_url(fmt::format("http://{}/computeMetadata/v1/instance/service-accounts/default/token",
                            host.empty() ? "metadata.google.internal" : host));
  if (!url) {
    return fail("GCE_METADATA_HOST: {}", url.error().message);
  }
  TokenCall call = oauth_call({.url = *url, .headers = {"Metadata-Flavor: Google"}}, {}, now);
  call.is_on_node = true;
  return call;
}

}  // namespace

Result<IssueStep> first_step(const GoogleIam& settings, const Environment& environment, WallTime now) {
  const std::string path =
      or_variable(settings.credentials_file.string(), environment, {"GOOGLE_APPLICATION_CREDENTIALS"});
  if (path.empty()) {
    return ask_metadata_server(environment, now);
  }
  return read_file(path).and_then([&](const std::string& content) {
    return ask_with_key(json_or_null(to_utf8(content)), settings.scope, now)
        .map_error([&](const Error& error) { return Error{fmt::format("{}: {}", path, error.message)}; });
  });
}

}  // namespace trimtab::net
