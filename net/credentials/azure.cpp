#include "core/text.h"
#include "net/credentials/issuing.h"
#include "net/credentials/secret_files.h"
#include "net/credentials/token_reply.h"
#include "net/url.h"

namespace trimtab::net {
namespace {

/// The secret is the last of them.
Result<Parameters> azure_proof(const AzureAd& settings, const Environment& environment) {
  if (const auto* secret = std::get_if<AzureAd::ClientSecret>(&settings.proof)) {
    return read_line_file(secret->file).map([](const std::string& text) {
      return Parameters{{"client_secret", text}};
    });
  }
  const std::string file = or_variable(std::get<AzureAd::FederatedToken>(settings.proof).file.string(),
                                       environment, {"AZURE_FEDERATED_TOKEN_FILE"});
  if (file.empty()) {
    return fail(
        "AZURE_FEDERATED_TOKEN_FILE is unset: give the pod the label azure.workload.identity/use=true, or "
        "set `workload_identity.token_file_path`");
  }
  return read_token_file(file).map([](const std::string& token) {
    return Parameters{{"client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
                      {"client_assertion", token}};
  });
}

}  // namespace

Result<IssueStep> first_step(const AzureAd& settings, const Environment& environment, WallTime now) {
  auto parameters = azure_proof(settings, environment);
  if (!parameters) {
    return forward_error(parameters);
  }
  const std::string client = or_variable(settings.client_id, environment, {"AZURE_CLIENT_ID"});
  const std::string tenant = or_variable(settings.tenant_id, environment, {"AZURE_TENANT_ID"});
  if (client.empty() || tenant.empty()) {
    return fail("set `client_id` and `tenant_id`, or AZURE_CLIENT_ID and AZURE_TENANT_ID");
  }
  const std::string named = environment("AZURE_AUTHORITY_HOST");
  const auto authority = parse_base_url(named.empty() ? settings.authority : named);
  if (!authority) {
    return fail("AZURE_AUTHORITY_HOST: {}", authority.error().message);
  }
  parameters->insert(
      parameters->begin(),
      {{"grant_type", "client_credentials"}, {"client_id", client}, {"scope", settings.scope}});
  return oauth_call(
      form_post(fmt::format("{}/{}/oauth2/v2.0/token", *authority, percent_encode(tenant)), *parameters),
      {parameters->back().second}, now);
}

}  // namespace trimtab::net
