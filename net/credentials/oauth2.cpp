#include <algorithm>

#include "core/text.h"
#include "net/credentials/issuing.h"
#include "net/credentials/secret_files.h"
#include "net/credentials/token_reply.h"

namespace trimtab::net {
namespace {

Parameters grant_parameters(const OAuth2& settings) {
  Parameters parameters = settings.endpoint_params;
  if (std::ranges::count(parameters, "grant_type", &Parameters::value_type::first) == 0) {
    parameters.emplace_back("grant_type", "client_credentials");
  }
  if (!settings.scopes.empty()) {
    parameters.emplace_back("scope", join(settings.scopes, " "));
  }
  return parameters;
}

}  // namespace

// RFC 6749 has the client named by Basic authentication, and some servers take it only in the body. Like
// Prometheus, this tries the one and then the other.
Result<IssueStep> first_step(const OAuth2& settings, const Environment& /*environment*/, WallTime now) {
  const auto secret = read_line_file(settings.client_secret_file);
  const auto tls = read_tls_files(settings.tls);
  if (!secret || !tls) {
    return tl::unexpected(secret ? tls.error() : secret.error());
  }
  const auto call_with = [&](const Parameters& parameters) {
    TokenCall call = oauth_call(form_post(settings.token_url, parameters), {*secret}, now);
    call.request.tls = *tls;
    return call;
  };
  Parameters parameters = grant_parameters(settings);
  TokenCall in_header = call_with(parameters);
  in_header.request.basic_auth = {percent_encode(settings.client_id), percent_encode(*secret)};
  parameters.insert(parameters.end(), {{"client_id", settings.client_id}, {"client_secret", *secret}});
  in_header.read = [read = in_header.read, in_body = call_with(parameters)](const ClientResponse& response) {
    const bool may_want_body = response.status == 400 || response.status == 401 || response.status == 403;
    return may_want_body ? Result<IssueStep>(in_body) : read(response);
  };
  return in_header;
}

}  // namespace trimtab::net
