#include "kube/access_cache.h"

namespace trimtab::kube {

std::optional<bool> AccessCache::find(const std::string& review, Instant now) const {
  const auto found = entries_.find(review);
  return found != entries_.end() && now < found->second.expires ? std::optional(found->second.allowed)
                                                                : std::nullopt;
}

void AccessCache::store(const std::string& review, bool allowed, Instant now) {
  if (now >= next_sweep_) {
    std::erase_if(entries_, [&](const auto& entry) { return entry.second.expires <= now; });
    next_sweep_ = now + deny_lifetime;
  }
  if (review.size() <= longest_key && (entries_.size() < most_entries || entries_.contains(review))) {
    entries_[review] = {allowed, now + (allowed ? allow_lifetime : deny_lifetime)};
  }
}

}  // namespace trimtab::kube
