#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/target_id.h"
#include "kube/pods/pod_reader.h"

namespace trimtab::kube {

/// Keeps a directory of the ready pods, in a hundred or so bytes for each.
class PodStore {
 public:
  /// Without facts, the pod is removed.
  void put(const TargetId& pod, std::optional<PodFacts> facts);
  /// Takes on the other's pods. Those who share the directory see them.
  void replace_with(PodStore other);

  std::size_t size() const { return owners_.size(); }
  const std::shared_ptr<rules::PodDirectory>& directory() const { return directory_; }

 private:
  using Containers = std::vector<rules::ContainerRequests>;

  void remove(std::size_t key, const std::string& name);

  std::shared_ptr<rules::PodDirectory> directory_ = std::make_shared<rules::PodDirectory>();
  /// By the hash of the pod's namespace and name, since a pod that loses its owner no longer says which it
  /// had.
  std::unordered_map<std::size_t, decltype(rules::PodDirectory::by_owner)::iterator> owners_;
  std::map<Containers, std::weak_ptr<const Containers>> templates_;
};

}  // namespace trimtab::kube
