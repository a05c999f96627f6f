#pragma once

#include <string>

#include "kube/client.h"

namespace trimtab::cli {

/// Calls the API server and waits for each reply, as the person who runs the command.
class ClusterAccess {
 public:
  explicit ClusterAccess(kube::ClusterSettings settings) : client_(loop_, std::move(settings)) {}

  kube::ApiReply send(kube::ApiRequest request);
  std::string own_namespace() { return client_.own_namespace(); }

 private:
  net::EventLoop loop_;
  kube::Client client_;
};

/// That of the flag, unless it is empty; then the one that kubectl would use.
kube::ClusterSettings cluster_named(const std::string& kubeconfig);

}  // namespace trimtab::cli
