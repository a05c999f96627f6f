#pragma once

#include <algorithm>
#include <chrono>

#include "core/fault.h"
#include "net/client/http_client.h"

namespace trimtab::query {

/// Keeps queries from a URL that has asked for fewer.
class Throttle {
 public:
  /// Takes in a reply. After a 429 that names no time, the pause is `shortest`, and doubles with each further
  /// one.
  void note(const net::ClientResponse& response, Duration shortest, Instant now) {
    const bool asks = response.status == 429 || (response.status == 503 && response.retry_after > Duration());
    if (response.status == 200) {
      backoff_ = {};
    } else if (asks) {
      // Those that were under way together are refused together.
      backoff_ = now < ends_ ? backoff_ : std::min(std::max(2 * backoff_, shortest), longest_backoff);
      ends_ = std::max(ends_, now + (response.retry_after > Duration() ? response.retry_after : backoff_));
      status_ = response.status;
    }
  }

  Instant ends() const { return ends_; }
  /// Of a query that is not sent.
  std::string why() const { return fmt::format("not sent: backing off after HTTP {}", status_); }

 private:
  static constexpr Duration longest_backoff = std::chrono::seconds(30);

  Instant ends_ = Instant::min();
  Duration backoff_{};
  int status_ = 0;
};

}  // namespace trimtab::query
