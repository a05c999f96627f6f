#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kube/client.h"
#include "test/support/simulated_loop.h"
#include "test/support/temporary_folder.h"

namespace trimtab::test {

/// The real Kubernetes client on a simulated loop. The test plays the API server.
struct SimulatedCluster {
  SimulatedCluster();

  /// Rewrites the kubeconfig.
  std::filesystem::path set_token(std::string_view token) const;
  /// Lets time pass, in which each open watch is ended and resumed as it would be by the API server.
  void keep_watching(Duration span);
  /// Answers the questions under way about where Deployments and HPAs are.
  void answer_discovery() const;

  TemporaryFolder folder;
  SimulatedLoop loop;
  kube::Client client;
};

// Bodies in the API server's formats. The objects are in the namespace `default`.

std::string deployment_json(std::string_view name, int replicas, int version);
std::string scale_json(std::string_view name, int replicas, int version);
/// `next` is the token for the next page.
std::string list_json(std::string_view kind, int version, const std::vector<std::string>& items = {},
                      std::string_view next = "");
std::string status_json(int code, std::string_view reason, std::string_view message);
/// A line of a watch.
std::string event_json(std::string_view type, std::string_view object);
std::string bookmark_json(int version);

}  // namespace trimtab::test
