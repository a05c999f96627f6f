#include "kube/auth/credentials.h"

#include <cstdlib>

#include "core/io/file.h"
#include "core/labels.h"
#include "core/text.h"
#include "kube/auth/kubeconfig.h"

namespace trimtab::kube {

Result<Credentials> load_credentials(const ClusterSettings& settings) {
  if (settings.kubeconfig) {
    return load_kubeconfig(*settings.kubeconfig);
  }
  const char* host = std::getenv("KUBERNETES_SERVICE_HOST");
  const char* port = std::getenv("KUBERNETES_SERVICE_PORT");
  if (host == nullptr || port == nullptr) {
    return fail("not in a pod (KUBERNETES_SERVICE_HOST or _PORT is unset): set `kubernetes.kubeconfig`");
  }
  return load_service_account(host, port, "/var/run/secrets/kubernetes.io/serviceaccount");
}

Result<Credentials> load_service_account(const std::string& host, const std::string& port,
                                         const std::filesystem::path& folder) {
  auto token = read_file(folder / "token").and_then(net::clean_token);
  auto authority = read_file(folder / "ca.crt");
  if (!token || !authority) {
    return fail("the pod's service account: {}", (token ? authority : token).error().message);
  }
  const bool version_6 = host.find(':') != std::string::npos;
  const std::string name_space(trim(read_file(folder / "namespace").value_or("")));
  return Credentials{.server = fmt::format("https://{}:{}", version_6 ? '[' + host + ']' : host, port),
                     .tls = {.authority = std::move(*authority)},
                     .token = std::move(*token),
                     .name_space = is_dns_label(name_space) ? name_space : "default"};
}

ClusterSettings users_cluster() {
  if (const char* listed = std::getenv("KUBECONFIG"); listed != nullptr && *listed != '\0') {
    return {std::filesystem::path(split(listed, ':').front())};
  }
  const char* home = std::getenv("HOME");
  if (std::getenv("KUBERNETES_SERVICE_HOST") != nullptr || home == nullptr) {
    return {};
  }
  return {std::filesystem::path(home) / ".kube/config"};
}

}  // namespace trimtab::kube
