#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "core/access.h"
#include "core/time.h"

namespace trimtab::kube {

/// A text that is another for each question, and quicker to make than the review's JSON.
std::string cache_key(const AccessQuestion& question);

/// Recent verdicts of the API server, by `cache_key`.
class AccessCache {
 public:
  /// Longer than an HPA's 15 s period, or no HPA would ever find its own entry.
  static constexpr std::chrono::seconds allow_lifetime{30};
  static constexpr std::chrono::seconds deny_lifetime{5};
  static constexpr std::size_t most_entries = 8192;
  static constexpr std::size_t longest_key = 8192;

  std::optional<bool> find(const std::string& key, Instant now) const;
  void store(const std::string& key, bool allowed, Instant now);

 private:
  struct Entry {
    bool allowed;
    Instant expires;
  };

  std::unordered_map<std::string, Entry> entries_;
  Instant next_sweep_;
};

}  // namespace trimtab::kube
