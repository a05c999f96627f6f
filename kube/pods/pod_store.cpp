#include "kube/pods/pod_store.h"

#include <algorithm>
#include <functional>

namespace trimtab::kube {

void PodStore::put(const TargetId& pod, std::optional<PodFacts> facts) {
  const std::size_t key = std::hash<std::string>()(pod.path());
  remove(key, pod.name);
  if (!facts) {
    return;
  }
  std::weak_ptr<const Containers>& known = templates_[facts->containers];
  std::shared_ptr<const Containers> containers = known.lock();
  if (!containers) {
    known = containers = std::make_shared<const Containers>(std::move(facts->containers));
  }
  const auto owner = directory_->by_owner.try_emplace(std::move(facts->owner)).first;
  owner->second.push_back({pod.name, facts->ready_since, std::move(containers)});
  owners_.emplace(key, owner);
}

void PodStore::remove(std::size_t key, const std::string& name) {
  const auto known = owners_.extract(key);
  if (!known) {
    return;
  }
  std::vector<rules::ReadyPod>& pods = known.mapped()->second;
  if (const auto pod = std::ranges::find(pods, name, &rules::ReadyPod::name); pod != pods.end()) {
    if (pod->containers.use_count() == 1) {
      templates_.erase(*pod->containers);
    }
    pods.erase(pod);
  }
  if (pods.empty()) {
    directory_->by_owner.erase(known.mapped());
  }
}

void PodStore::replace_with(PodStore other) {
  directory_->by_owner.swap(other.directory_->by_owner);
  owners_.swap(other.owners_);
  templates_.swap(other.templates_);
}

}  // namespace trimtab::kube
