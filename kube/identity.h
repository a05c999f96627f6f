#pragma once

#include <string>

namespace trimtab::kube {

/// In a pod, that is the pod's name.
std::string host_name();

/// The host's name, which in a pod is the pod's, and a suffix that tells this process from any other there.
const std::string& instance_name();

}  // namespace trimtab::kube
