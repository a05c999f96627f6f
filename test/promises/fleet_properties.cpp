#include <algorithm>
#include <ranges>

#include <rapidcheck.h>

#include "rules/target/history.h"
#include "test/promises/property.h"

namespace trimtab::promises {
namespace {

/// How many cycles in a row, up to and including this one, were like that.
int cycles_in_a_row(const Cycle& cycle, bool (*is_like)(const Frame&)) {
  if (!is_like(cycle.frame)) {
    return 0;
  }
  const auto backwards = std::views::reverse(cycle.history);
  return 1 + static_cast<int>(std::ranges::find_if_not(backwards, is_like) - backwards.begin());
}

/// A deleted target whose override is removed does not go by its fleet's `forget_after`. It goes at once, or
/// by its own while another fleet's `current` is empty.
bool has_been_named(const Cycle& cycle) {
  return cycle.frame.is_named || std::ranges::any_of(cycle.history, &Frame::is_named);
}

/// A query that goes back to the count before a scale-down may be answered by a server that is a scrape
/// behind.
bool may_be_an_old_reading(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  const Instant since = frame.time - rules::History::longest_echo - (2 * frame.decision->policy->interval);
  return !frame.setting.is_watched() && frame.decision->counts->current < frame.shown &&
         std::ranges::any_of(
             cycle.history,
             [&](const Frame& earlier) { return earlier.time >= since && earlier.shown == frame.shown; });
}

bool a_listed_member_is_decided_on_its_own_count(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (!frame.is_readable() || frame.is_moving) {
    return false;
  }
  RC_ASSERT(frame.desired() >= 0);
  RC_ASSERT(frame.decision->current.verdict.has_value());
  RC_ASSERT(*frame.decision->current.verdict == frame.shown);
  RC_ASSERT(frame.decision->counts->current == frame.shown || may_be_an_old_reading(cycle));
  return !cycle.history.empty() && (!cycle.history.back().exists || cycle.history.back().is_moving);
}

bool a_deleted_member_is_retired_after_forget_after(const Cycle& cycle) {
  const int missing_for =
      cycles_in_a_row(cycle, [](const Frame& frame) { return !frame.exists && frame.is_listed(); });
  if (missing_for <= cycle.frame.setting.forget_cycles() || has_been_named(cycle)) {
    return false;
  }
  RC_ASSERT(!cycle.frame.decision);
  return true;
}

bool a_member_is_retired_no_sooner_and_that_is_reported(const Cycle& cycle) {
  const Frame& frame = cycle.frame;
  if (frame.decision || cycle.history.empty() || !cycle.history.back().decision || frame.is_new_process()) {
    return false;
  }
  RC_ASSERT(frame.retired);
  const int gone_for = cycles_in_a_row(cycle, [](const Frame& each) { return !each.exists; });
  RC_ASSERT(gone_for > (has_been_named(cycle) ? 0 : frame.setting.forget_cycles()));
  return true;
}

}  // namespace

Properties fleet_properties() {
  constexpr auto scope = Property::Scope::every_cycle;
  return {
      {"AListedMemberIsDecidedOnItsOwnCount", scope, 8, a_listed_member_is_decided_on_its_own_count},
      {"ADeletedMemberIsRetiredAfterForgetAfter", scope, 3, a_deleted_member_is_retired_after_forget_after},
      {"AMemberIsRetiredNoSoonerAndThatIsReported", scope, 3,
       a_member_is_retired_no_sooner_and_that_is_reported},
  };
}

}  // namespace trimtab::promises
