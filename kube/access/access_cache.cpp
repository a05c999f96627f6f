#include "kube/access/access_cache.h"

namespace trimtab::kube {

std::string cache_key(const AccessQuestion& question) {
  std::string key;
  key.reserve(512);
  const auto add = [&key](char role, const std::string& text) {
    ((key += std::to_string(text.size())) += role) += text;
  };
  add('n', question.user.name);
  add('u', question.user.uid);
  for (const std::string& group : question.user.groups) {
    add('g', group);
  }
  for (const auto& [name, values] : question.user.extra) {
    add('e', name);
    for (const std::string& value : values) {
      add('v', value);
    }
  }
  if (const auto* list = std::get_if<ListResource>(&question.action)) {
    for (const std::string* part : {&list->group, &list->version, &list->name_space, &list->resource}) {
      add('l', *part);
    }
  } else {
    add('p', std::get<GetPath>(question.action).path);
  }
  return key;
}

std::optional<bool> AccessCache::find(const std::string& key, Instant now) const {
  const auto found = entries_.find(key);
  return found != entries_.end() && now < found->second.expires ? std::optional(found->second.allowed)
                                                                : std::nullopt;
}

void AccessCache::store(const std::string& key, bool allowed, Instant now) {
  if (now >= next_sweep_) {
    std::erase_if(entries_, [&](const auto& entry) { return entry.second.expires <= now; });
    next_sweep_ = now + deny_lifetime;
  }
  if (key.size() <= longest_key && (entries_.size() < most_entries || entries_.contains(key))) {
    entries_[key] = {allowed, now + (allowed ? allow_lifetime : deny_lifetime)};
  }
}

}  // namespace trimtab::kube
