#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/result.h"
#include "kube/settings.h"
#include "net/client/http_client.h"
#include "net/program.h"

namespace trimtab::kube {

/// Where the API server is, and who we are to it.
struct Credentials {
  std::string server;
  net::ClientTls tls;
  net::Proxy proxy;
  /// May be empty.
  std::string token;
  /// Gives the token or the certificate, where the kubeconfig has neither.
  std::optional<net::Command> plugin;
  /// The pod's, or the context's.
  std::string name_space = "default";
};

/// Reads them afresh: from the configured kubeconfig, or else from the pod's service account. Neither
/// `$KUBECONFIG` nor `~/.kube` is ever looked at.
Result<Credentials> load_credentials(const ClusterSettings& settings);

Result<Credentials> load_service_account(const std::string& host, const std::string& port,
                                         const std::filesystem::path& folder);

/// For a command that a person runs: the first file of `$KUBECONFIG`, or else the pod's service account, or
/// else `~/.kube/config`. The daemon never looks there.
ClusterSettings users_cluster();

}  // namespace trimtab::kube
