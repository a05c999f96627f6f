#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/result.h"
#include "net/event_loop.h"

namespace trimtab::net {

/// Credentials as a provider has just read them, or has had them issued.
template <typename Value>
struct Grant {
  std::shared_ptr<const Value> value;
  Duration renew_after;
  /// Without it, they are used until a renewal succeeds, even if a server has refused them.
  std::optional<Duration> valid_for;
};

/// Its message must hold no secret.
struct RenewalError : Error {
  Duration retry_after;
};

/// How soon a change to a file with a secret is noticed.
inline constexpr Duration file_look_period = std::chrono::seconds(1);

inline constexpr const char* no_credentials_in_time = "there were no credentials in time";

/// Dropping it cancels the wait for credentials.
using CredentialWait = std::shared_ptr<const void>;

/// Keeps one set of credentials fresh for all the requests that need it. The first request after a renewal
/// falls due begins it. While the old credentials are valid, no request waits for a renewal or suffers from
/// its failure.
template <typename Value>
class CredentialSource {
 public:
  using Shared = std::shared_ptr<const Value>;
  using Outcome = Result<Shared>;
  using Callback = std::function<void(const Outcome&)>;
  using Renewal = tl::expected<Grant<Value>, RenewalError>;
  using Deliver = std::function<void(const Renewal&)>;
  /// Dropping it cancels a renewal, which `Deliver` does too. Null if there is nothing to cancel.
  using Work = std::shared_ptr<const void>;
  /// Delivers once, at once or later. `old` is null unless there are credentials that are still valid.
  using Renew = std::function<Work(const Shared& old, Deliver deliver)>;

  struct Provider {
    Renew renew;
    /// Hears that a renewal has failed, and that the old credentials stay in use. It may be empty.
    std::function<void(const Error&)> on_keeping_old;
    /// However often servers refuse what it gives, it is not asked again sooner than this.
    Duration rest{};
  };

  CredentialSource(EventLoop& loop, Provider provider) : loop_(loop), provider_(std::move(provider)) {}
  CredentialSource(const CredentialSource&) = delete;
  CredentialSource& operator=(const CredentialSource&) = delete;

  /// Never waits. While the first credentials are on their way, or the next after an expiry, it fails.
  Outcome current() {
    if (!is_renewing_ && loop_.steady_now() >= renew_at_) {
      renew();
    }
    if (is_valid()) {
      return value_;
    }
    return tl::unexpected(is_renewing_ ? too_late() : error_);
  }

  /// `on_done` runs once: before this returns, unless a renewal has to be waited for.
  [[nodiscard]] CredentialWait get(Duration patience, Callback on_done) {
    if (const Outcome outcome = current(); outcome || !is_renewing_) {
      on_done(outcome);
      return nullptr;
    }
    return wait(patience, std::move(on_done));
  }

  /// As `get`, after a server has refused these. It gives them again if it is too soon to renew them. Unlike
  /// `reject`, it leaves them to other requests until there are new ones, since the refusal may be a fluke.
  [[nodiscard]] CredentialWait replace(const Shared& refused, Duration patience, Callback on_done) {
    if (refused != value_) {
      return get(patience, std::move(on_done));
    }
    renew_at_ = has_failed_ ? renew_at_ : std::min(renew_at_, renewed_at_ + provider_.rest);
    const Outcome outcome = current();
    if (is_renewing_) {
      return wait(patience, std::move(on_done));
    }
    on_done(has_failed_ ? tl::unexpected(error_) : outcome);
    return nullptr;
  }

  /// A server has refused these. If they have been replaced since, nothing is renewed.
  void reject(const Shared& refused) {
    if (refused == value_) {
      renew_at_ = std::min(renew_at_, renewed_at_ + provider_.rest);
      expires_at_ = expires_at_ ? std::optional(std::min(*expires_at_, renew_at_)) : std::nullopt;
    }
  }

  /// The provider's settings have changed, so what it has given, or is about to, is void.
  void start_over() {
    value_.reset();
    work_.reset();
    renew();
  }

 private:
  struct Waiter {
    Waiter(EventLoop& loop, Callback callback) : timer(loop), on_done(std::move(callback)) {}

    void tell_after(Duration delay, const Outcome& outcome) {
      timer.start(delay, [this, outcome] { std::exchange(on_done, nullptr)(outcome); });
    }

    Timer timer;
    Callback on_done;
  };

  static Error too_late() { return {no_credentials_in_time}; }
  bool is_valid() const { return value_ != nullptr && (!expires_at_ || loop_.steady_now() < *expires_at_); }

  CredentialWait wait(Duration patience, Callback on_done) {
    const auto waiter = std::make_shared<Waiter>(loop_, std::move(on_done));
    waiter->tell_after(patience, tl::unexpected(too_late()));
    waiters_.push_back(waiter);
    return waiter;
  }

  void renew() {
    is_renewing_ = true;
    work_ = provider_.renew(is_valid() ? value_ : nullptr, [this](const Renewal& renewal) { take(renewal); });
  }

  void take(const Renewal& renewal) {
    is_renewing_ = false;
    has_failed_ = !renewal;
    renewed_at_ = loop_.steady_now();
    renew_at_ = renewed_at_ + (renewal ? renewal->renew_after : renewal.error().retry_after);
    if (renewal) {
      value_ = renewal->value;
      expires_at_ = renewal->valid_for ? std::optional(renewed_at_ + *renewal->valid_for) : std::nullopt;
      renew_at_ = std::min(renew_at_, expires_at_.value_or(renew_at_));
    } else {
      error_.message = renewal.error().message;
      if (is_valid() && provider_.on_keeping_old) {
        provider_.on_keeping_old(error_);
      }
    }
    tell_waiters(renewal ? Outcome(value_) : tl::unexpected(error_));
    work_.reset();
  }

  void tell_waiters(const Outcome& outcome) {
    for (const auto& weak : std::exchange(waiters_, {})) {
      if (const auto waiter = weak.lock(); waiter && waiter->timer.running()) {
        waiter->tell_after(Duration::zero(), outcome);
      }
    }
  }

  EventLoop& loop_;
  Provider provider_;
  Shared value_;
  /// Of the last renewal that failed.
  Error error_ = too_late();
  Instant renewed_at_;
  Instant renew_at_ = Instant::min();
  std::optional<Instant> expires_at_;
  bool is_renewing_ = false;
  bool has_failed_ = false;
  Work work_;
  std::vector<std::weak_ptr<Waiter>> waiters_;
};

}  // namespace trimtab::net
