#include "kube/election/election.h"

#include <gmock/gmock.h>

#include "kube/write/events.h"
#include "net/backoff.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;
using LeaseRole = rules::Leadership::Role;

Moment at(Duration time) {
  return {Instant(time), WallTime(time)};
}

/// One attempt on the Lease, as the API server would take it.
void attempt(Election& election, LeaseRecord& lease, Duration time) {
  election.observe(lease, Instant(time));
  if (const auto claim = election.claim(at(time))) {
    lease = *claim;
    lease.version = std::to_string(time.count());
    election.win(lease, Instant(time), Instant(time));
  }
}

TEST(Election, TheOtherLeadsWithinSeventeenSecondsOfTheLastRenewalAndNeverBesideTheFirst) {
  for (Duration phase = 1ms; phase < Election::retry_period; phase += 111ms) {
    LeaseRecord lease;
    Election first("first");
    Election second("second");
    attempt(first, lease, 0s);
    Duration time = phase;
    for (attempt(second, lease, time); !second.leads(Instant(time)); attempt(second, lease, time)) {
      EXPECT_EQ(second.leadership(Instant(time)), (rules::Leadership{LeaseRole::standby, "first"}));
      time += second.wait(Instant(time));
    }
    EXPECT_LE(time, 17s);
    EXPECT_FALSE(first.leads(Instant(time - 5s))) << "a write may take 5 s";
    EXPECT_EQ(lease.transitions, 1);
  }
}

TEST(Election, ALeaseThatIsRenewedIsNeverTakenWhateverItsClockSays) {
  LeaseRecord lease{.version = "1", .holder = "first", .length = 15s};
  Election second("second");
  for (Duration time = 0s; time < 1min; time += 2s) {
    lease.renewed = format_micro_time(WallTime(time));
    second.observe(lease, Instant(time + 1h));
    EXPECT_FALSE(second.claim(at(time + 1h)));
  }
}

TEST(Election, AFreedLeaseIsTakenAtOnceButADeletedOneIsNot) {
  LeaseRecord lease;
  Election first("first");
  Election second("second");
  attempt(first, lease, 0s);
  attempt(second, lease, 1s);
  LeaseRecord deleted;
  attempt(second, deleted, 3s);
  EXPECT_FALSE(second.leads(Instant(3s)));
  lease = first.resign().value();
  attempt(second, lease, 5s);
  EXPECT_TRUE(second.leads(Instant(5s)));
  EXPECT_FALSE(first.leads(Instant(5s)));
}

/// Two instances that have a cycle and an attempt on the Lease every two seconds.
struct Pair {
  using Answered = std::map<std::string, bool>;

  void run(int rounds, const Answered& by_first, const Answered& by_second) {
    for (int round = 0; round < rounds; ++round, time += 2s) {
      first.sight().note_cycle(by_first);
      second.sight().note_cycle(by_second);
      for (Election* election : {&first, &second}) {
        attempt(*election, lease, time);
        lease = read_lease(lease_body("trimtab", lease)).value();
        EXPECT_FALSE(first.leads(Instant(time)) && second.leads(Instant(time)));
      }
    }
  }

  LeaseRecord lease;
  Election first{"first"};
  Election second{"second"};
  Duration time = 1s;
};

TEST(Election, AHolderThatHasLostASourceHandsOverToOneThatHasNot) {
  Pair pair;
  pair.run(5, {{"a", true}, {"b", false}}, {{"a", true}, {"b", false}});
  pair.run(4, {{"a", false}, {"b", false}}, {{"a", true}, {"b", false}});
  EXPECT_TRUE(pair.second.leads(Instant(pair.time)));
  pair.run(20, {{"a", true}, {"b", false}}, {{"a", true}, {"b", false}});
  EXPECT_EQ(pair.lease.transitions, 1);
}

TEST(Election, TheLeaseStaysWhereNeitherSeesAllThatTheOtherDoes) {
  Pair pair;
  pair.run(5, {{"a", true}, {"b", true}}, {{"a", true}, {"b", true}});
  pair.run(20, {{"a", false}, {"b", false}}, {{"a", false}, {"b", false}});
  pair.run(20, {{"a", false}, {"b", true}}, {{"a", true}, {"b", false}});
  pair.run(20, {{"a", true}, {"b", true}}, {{"a", true}, {"b", true}});
  EXPECT_EQ(pair.lease.transitions, 0);
}

TEST(Election, AHolderThatSeesAgainTurnsTheRequestDown) {
  Pair pair;
  pair.run(3, {{"a", false}}, {{"a", true}});
  EXPECT_EQ(pair.lease.successor, "second");
  pair.run(5, {{"a", true}}, {{"a", true}});
  EXPECT_EQ(pair.lease.successor, "");
  EXPECT_EQ(pair.lease.transitions, 0);
}

TEST(Backoff, GrowsToItsLimitAndHeedsTheServer) {
  using net::Backoff;
  Backoff backoff;
  Instant now;
  EXPECT_LE(backoff.next(now), Backoff::shortest);
  EXPECT_EQ(backoff.next(now, 3s), 3s);
  for (int failure = 0; failure < 10; ++failure) {
    now += backoff.next(now);
  }
  EXPECT_THAT(backoff.next(now), testing::AllOf(testing::Ge(5s), testing::Le(10s)));
  EXPECT_LE(backoff.next(now + 2min), Backoff::shortest);
}

TEST(EventBudget, ThinsOutEachReasonByItself) {
  const ObjectReference workload;
  EventBudget budget;
  int sent = 0;
  for (Duration time = 0s; time <= 10min; time += 1s) {
    sent += budget.spend({workload, false, "Scaled"}, Instant(time)) ? 1 : 0;
  }
  EXPECT_EQ(sent, EventBudget::burst + 2);
  EXPECT_TRUE(budget.spend({workload, false, "BreakerOpen"}, Instant(10min)));
}

}  // namespace
}  // namespace trimtab::kube
