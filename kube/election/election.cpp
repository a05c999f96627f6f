#include "kube/election/election.h"

#include <algorithm>

#include "core/text.h"

namespace trimtab::kube {

void Election::observe(LeaseRecord record, Instant now) {
  // The holder of a Lease that was deleted does not know yet, so its time has to run out all the same.
  if (record.version.empty() && !seen_.holder.empty() && seen_.holder != identity_) {
    seen_.version.clear();
    return;
  }
  if (record.holder != seen_.holder || record.renewed != seen_.renewed) {
    expires_ = now + record.length;
  }
  seen_ = std::move(record);
  if (seen_.holder != identity_ && !seen_.version.empty()) {
    term_ends_ = Instant::min();
  }
}

LeaseRecord Election::given_to(const std::string& holder, Moment now) const {
  const bool stays = seen_.holder == holder;
  const std::string time = format_micro_time(now.wall);
  return {.version = seen_.version,
          .holder = holder,
          .length = length,
          .acquired = stays ? seen_.acquired : time,
          .renewed = time,
          .transitions = seen_.transitions + (stays || seen_.version.empty() ? 0 : 1),
          .stored = seen_.stored};
}

std::optional<LeaseRecord> Election::claim(Moment now) {
  const bool is_ours = seen_.holder == identity_;
  if (!is_ours && !seen_.holder.empty() && now.steady < expires_) {
    const bool asks =
        !seen_.version.empty() && seen_.successor.empty() && sight_.is_better_than(seen_.lost_sources);
    LeaseRecord request = seen_;
    request.successor = identity_;
    return asks ? std::optional(request) : std::nullopt;
  }
  // The successor has judged by what the Lease says, which may no longer hold.
  if (is_ours && !seen_.successor.empty() && !seen_.lost_sources.empty() &&
      std::ranges::includes(sight_.lost(), seen_.lost_sources)) {
    term_ends_ = Instant::min();
    return given_to(seen_.successor, now);
  }
  LeaseRecord own = given_to(identity_, now);
  own.lost_sources = sight_.lost();
  return own;
}

void Election::win(LeaseRecord stored, Instant sent_at, Instant now) {
  term_ends_ = stored.holder == identity_ ? sent_at + term : Instant::min();
  observe(std::move(stored), now);
}

std::optional<LeaseRecord> Election::resign() {
  term_ends_ = Instant::min();
  if (seen_.holder != identity_) {
    return std::nullopt;
  }
  LeaseRecord freed = seen_;
  freed.holder.clear();
  freed.length = std::chrono::seconds(1);
  return freed;
}

rules::Leadership Election::leadership(Instant now) const {
  using Role = rules::Leadership::Role;
  if (leads(now)) {
    return {Role::leader};
  }
  if (error_.empty() && !seen_.holder.empty() && seen_.holder != identity_) {
    return {Role::standby, printable(seen_.holder)};
  }
  return {Role::unknown, error_.empty() ? "it has not been taken or renewed in time" : error_};
}

Duration Election::wait(Instant now) const {
  return expires_ > now ? std::min<Duration>(retry_period, expires_ - now) : retry_period;
}

}  // namespace trimtab::kube
