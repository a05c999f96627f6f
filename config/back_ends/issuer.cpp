#include "config/back_ends/issuer.h"

#include <array>

#include "core/labels.h"
#include "core/text.h"
#include "net/url.h"

namespace trimtab::config {
namespace {

struct AzureCloud {
  std::string_view authority;
  std::string_view monitor;
};

constexpr std::array<std::string_view, 3> azure_cloud_names{"AzurePublic", "AzureChina", "AzureGovernment"};
constexpr std::array<AzureCloud, 3> azure_clouds{{{"https://login.microsoftonline.com", "monitor.azure.com"},
                                                  {"https://login.chinacloudapi.cn", "monitor.azure.cn"},
                                                  {"https://login.microsoftonline.us", "monitor.azure.us"}}};

Result<std::string> parse_region(std::string_view text) {
  return is_dns_label(text) ? Result<std::string>(text)
                            : fail("{} is not a region, such as eu-west-1", quote(text));
}

Result<std::string> parse_role(std::string_view text) {
  return text.starts_with("arn:")
             ? Result<std::string>(text)
             : fail("{} is not an ARN, such as arn:aws:iam::ACCOUNT:role/NAME", quote(text));
}

Result<std::string> parse_filled(std::string_view text) {
  return trim(text).empty() ? fail("it is empty") : Result<std::string>(trim(text));
}

void read_azure_client(Section& section, net::AzureAd& settings) {
  settings.client_id = section.parsed("client_id", parse_filled).value_or("");
  settings.tenant_id = section.parsed("tenant_id", parse_filled).value_or("");
  section.finish();
}

net::Parameters read_endpoint_params(Section section) {
  net::Parameters parameters;
  for (const std::string_view name : section.keys()) {
    if (name == "client_id" || name == "client_secret" || name == "scope") {
      section.report(
          name, fmt::format("the parameter {} is set by Trimtab, and cannot be configured", quote(name)));
    }
    for (std::string& value : section.words(name)) {
      parameters.emplace_back(name, std::move(value));
    }
  }
  return parameters;
}

}  // namespace

net::TlsFiles read_tls(Section section) {
  net::TlsFiles settings{section.path("ca_file").value_or(""), section.path("cert_file").value_or(""),
                         section.path("key_file").value_or(""), section.text("server_name").value_or(""),
                         !section.flag("insecure_skip_verify")};
  if (section.has("cert_file") != section.has("key_file")) {
    section.report_missing("`cert_file` and `key_file` go together");
  }
  if (!settings.server_name.empty() && !is_dns_subdomain(lower_case(settings.server_name))) {
    section.report("server_name", fmt::format("{} is not a host's name", quote(settings.server_name)));
  }
  section.finish();
  return settings;
}

net::SigV4 read_sigv4(Section section) {
  net::SigV4 settings{.region = section.parsed("region", parse_region).value_or(""),
                      .access_key_file = section.path("access_key_file").value_or(""),
                      .secret_key_file = section.path("secret_key_file").value_or(""),
                      .profile = section.parsed("profile", parse_filled).value_or(""),
                      .role_arn = section.parsed("role_arn", parse_role).value_or(""),
                      .external_id = section.parsed("external_id", parse_filled).value_or("")};
  if (section.has("access_key_file") != section.has("secret_key_file")) {
    section.report_missing("`access_key_file` and `secret_key_file` go together");
  } else if (section.has("secret_key_file")) {
    section.report_unused("profile", "`sigv4` without `secret_key_file`");
  }
  if (!section.has("role_arn")) {
    section.report_unused("external_id", "`role_arn`");
  }
  section.finish();
  return settings;
}

net::GoogleIam read_google_iam(Section section, Purpose purpose) {
  net::GoogleIam settings{section.path("credentials_file").value_or(""),
                          fmt::format("https://www.googleapis.com/auth/monitoring.{}",
                                      purpose == Purpose::query ? "read" : "write")};
  section.finish();
  return settings;
}

net::AzureAd read_azuread(Section section, Purpose purpose) {
  const AzureCloud& cloud = azure_clouds.at(section.choice_index("cloud", azure_cloud_names).value_or(0));
  // The resource for writing ends in a slash of its own.
  const std::string scope = purpose == Purpose::query
                                ? fmt::format("https://prometheus.{}/.default", cloud.monitor)
                                : fmt::format("https://{}//.default", cloud.monitor);
  net::AzureAd settings{std::string(cloud.authority), section.parsed("scope", parse_filled).value_or(scope)};
  if (section.has("oauth")) {
    section.report_unused("workload_identity", "`azuread` without `oauth`");
    Section client = section.table("oauth");
    client.require({"client_id", "tenant_id", "client_secret_file"});
    settings.proof = net::AzureAd::ClientSecret{client.path("client_secret_file").value_or("")};
    read_azure_client(client, settings);
  } else {
    Section client = section.table("workload_identity");
    settings.proof = net::AzureAd::FederatedToken{client.path("token_file_path").value_or("")};
    read_azure_client(client, settings);
  }
  section.finish();
  return settings;
}

net::OAuth2 read_oauth2(Section section) {
  section.require({"client_id", "client_secret_file", "token_url"});
  net::OAuth2 settings{section.parsed("client_id", parse_filled).value_or(""),
                       section.path("client_secret_file").value_or(""),
                       section.parsed("token_url", net::parse_url).value_or(""),
                       section.texts("scopes"),
                       read_endpoint_params(section.table("endpoint_params")),
                       read_tls(section.table("tls"))};
  if (!settings.token_url.empty() && !net::is_https(settings.token_url)) {
    section.report_unused("tls", "a `token_url` that starts with https://");
  }
  section.finish();
  return settings;
}

}  // namespace trimtab::config
