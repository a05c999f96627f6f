#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/access.h"
#include "kube/access/access_cache.h"
#include "kube/client.h"

namespace trimtab::kube {

/// Answers access questions by SubjectAccessReview. Equal questions share one review.
class AccessReviewer {
 public:
  explicit AccessReviewer(Client& client) : client_(client) {}

  /// Calls back at once if the answer is known.
  void review(const AccessQuestion& question, AccessCallback on_answer);

 private:
  struct Review {
    Client::Call call;
    std::vector<AccessCallback> waiting;
  };

  void finish(const std::string& key, const Result<bool>& allowed);

  Client& client_;
  AccessCache cache_;
  std::unordered_map<std::string, Review> under_way_;
  bool failing_ = false;
};

}  // namespace trimtab::kube
