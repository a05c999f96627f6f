#include "cli/cluster_access.h"

#include <utility>

#include "kube/auth/credentials.h"

namespace trimtab::cli {

kube::ApiReply ClusterAccess::send(kube::ApiRequest request) {
  // A credential plugin may ask the person to log in.
  request.timeout = std::chrono::minutes(1);
  kube::ApiReply result;
  const auto call = client_.send(std::move(request), [&](const kube::ApiReply& reply) {
    result = reply;
    loop_.stop();
  });
  loop_.run();
  return result;
}

kube::ClusterSettings cluster_named(const std::string& kubeconfig) {
  return kubeconfig.empty() ? kube::users_cluster() : kube::ClusterSettings{kubeconfig};
}

}  // namespace trimtab::cli
