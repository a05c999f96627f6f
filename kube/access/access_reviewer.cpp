#include "kube/access/access_reviewer.h"

#include <utility>

#include "core/io/log.h"
#include "kube/json.h"

namespace trimtab::kube {
namespace {

constexpr std::size_t most_under_way = 64;

}  // namespace

void AccessReviewer::review(const AccessQuestion& question, AccessCallback on_answer) {
  const std::string key = cache_key(question);
  if (const auto allowed = cache_.find(key, client_.loop().steady_now())) {
    on_answer(*allowed);
    return;
  }
  if (under_way_.size() >= most_under_way && !under_way_.contains(key)) {
    on_answer(fail("{} access reviews are already waiting for the API server", most_under_way));
    return;
  }
  Review& review = under_way_[key];
  review.waiting.push_back(std::move(on_answer));
  if (!review.call) {
    review.call = client_.send(
        {.path = "/apis/authorization.k8s.io/v1/subjectaccessreviews", .body = access_review_body(question)},
        [this, key](const ApiReply& reply) {
          finish(key, reply ? parse_access_review(*reply) : fail("{}", reply.error().message));
        });
  }
}

void AccessReviewer::finish(const std::string& key, const Result<bool>& allowed) {
  if (allowed) {
    cache_.store(key, *allowed, client_.loop().steady_now());
  } else if (!failing_) {
    log::error("cannot review access, so callers are refused: {}", allowed.error().message);
  }
  failing_ = !allowed;
  const auto review = under_way_.extract(key);
  for (const AccessCallback& on_answer : review.mapped().waiting) {
    on_answer(allowed);
  }
}

}  // namespace trimtab::kube
