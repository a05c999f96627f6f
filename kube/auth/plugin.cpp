#include "kube/auth/plugin.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <yaml-cpp/binary.h>

#include "kube/json_view.h"

namespace trimtab::kube {

std::string plugin_request(std::string_view api_version, const Credentials* cluster) {
  boost::json::object spec{{"interactive", false}};
  if (cluster != nullptr) {
    const std::vector<unsigned char> authority(cluster->tls.authority.begin(), cluster->tls.authority.end());
    spec["cluster"] = {{"server", cluster->server},
                       {"certificate-authority-data", YAML::EncodeBase64(authority.data(), authority.size())},
                       {"insecure-skip-tls-verify", !cluster->tls.verify_server},
                       {"tls-server-name", cluster->tls.server_name},
                       {"proxy-url", cluster->proxy.for_https}};
  }
  return boost::json::serialize(boost::json::object{
      {"apiVersion", api_version}, {"kind", "ExecCredential"}, {"spec", std::move(spec)}});
}

Result<Issued> read_plugin_reply(std::string_view text) {
  simdjson::dom::parser parser;
  const JsonView status = JsonView::parse(parser, text)["status"];
  Issued issued{.certificate = status["clientCertificateData"].string(),
                .key = status["clientKeyData"].string(),
                .expires = parse_rfc3339(status["expirationTimestamp"].text())};
  if (status["token"].text().empty()) {
    if (issued.certificate.empty() || issued.key.empty()) {
      return fail("it printed no ExecCredential with a token, or with a certificate and its key");
    }
    return issued;
  }
  return net::clean_token(status["token"].text()).map([&](std::string&& token) {
    issued.token = std::move(token);
    return issued;
  });
}

}  // namespace trimtab::kube
