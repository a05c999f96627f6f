#include "kube/election/lease.h"

#include <gmock/gmock.h>

#include "kube/identity.h"
#include "test/support/simulated_cluster.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;
using test::status_json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class KubeLease : public testing::Test, protected test::SimulatedCluster {
 protected:
  using Role = rules::Leadership::Role;

  static std::string held_by(std::string_view holder, int version = 1) {
    return fmt::format(
        R"({{"kind":"Lease","apiVersion":"coordination.k8s.io/v1","metadata":{{"name":"trimtab",)"
        R"("resourceVersion":"{1}"}},"spec":{{"holderIdentity":"{0}","leaseDurationSeconds":15,)"
        R"("acquireTime":"2020-01-01T00:00:00.000000Z","renewTime":"2020-01-01T00:00:{1:02}.000000Z"}}}})",
        holder, version);
  }

  void find_none() const {
    loop.request().answer(404, status_json(404, "NotFound", "leases.coordination.k8s.io not found"));
  }
  void grant(int version = 1) const {
    loop.request("holderIdentity").answer(held_by(instance_name(), version));
  }
  void take_lead() const {
    find_none();
    grant();
  }
  /// Answers each read for so long, until there is a claim.
  void keep_answering(const std::string& body, Duration span) {
    for (const Instant end = loop.steady_now() + span; loop.steady_now() < end; loop.advance(1ms)) {
      for (const auto& request : loop.requests()) {
        ASSERT_EQ(request->body, std::nullopt);
        request.answer(body);
      }
    }
  }

  std::vector<Role> roles;
  bool released = false;
  Lease lease{loop, client, {}, [this](const rules::Leadership& now) { roles.push_back(now.role); }};
};

TEST_F(KubeLease, MakesTheLeaseAndRenewsItEveryTwoSeconds) {
  take_lead();
  for (int version = 1; version < 20; ++version) {
    loop.advance(2s - 1ms);
    EXPECT_THAT(loop.requests(), IsEmpty());
    loop.advance(1ms);
    loop.request().answer(held_by(instance_name(), version));
    EXPECT_EQ(loop.request()->method, "PUT");
    grant(version + 1);
  }
  EXPECT_THAT(roles, ElementsAre(Role::leader));
}

TEST_F(KubeLease, ATermEndsTenSecondsAfterItsClaimWasSentHoweverLateTheAnswerWas) {
  find_none();
  loop.advance(4s);
  grant();
  loop.advance(6s - 1ms);
  EXPECT_TRUE(lease.leads());
  EXPECT_THAT(roles, ElementsAre(Role::leader));
  loop.advance(1ms);
  EXPECT_FALSE(lease.leads());
  EXPECT_THAT(roles, ElementsAre(Role::leader, Role::unknown));
}

TEST_F(KubeLease, AProcessThatWasStoppedKnowsThatItsTermIsOverBeforeAnyTimerRuns) {
  take_lead();
  loop.freeze(10s - 1ms);
  EXPECT_TRUE(lease.leads());
  loop.freeze(1ms);
  EXPECT_FALSE(lease.leads());
}

TEST_F(KubeLease, SettingTheWallClockNeitherEndsNorLengthensATerm) {
  take_lead();
  loop.shift_wall_clock(1h);
  EXPECT_TRUE(lease.leads());
  loop.shift_wall_clock(-2h);
  loop.advance(10s);
  EXPECT_FALSE(lease.leads());
}

TEST_F(KubeLease, AClaimThatIsAnsweredAfterItsTimeoutGivesNoTerm) {
  find_none();
  const auto claim = loop.request();
  loop.advance(5s - 1ms);
  EXPECT_FALSE(lease.settled());
  loop.advance(1ms);
  claim.answer(held_by(instance_name()));
  EXPECT_FALSE(lease.leads());
  EXPECT_THAT(roles, ElementsAre(Role::unknown));
}

TEST_F(KubeLease, TakesOverOnlyAfterSeeingTheLeaseUnchangedForItsLength) {
  keep_answering(held_by("other", 1), 4s);
  keep_answering(held_by("other", 2), 15s);
  EXPECT_THAT(roles, ElementsAre(Role::standby));
  loop.request().answer(held_by("other", 2));
  grant(3);
  EXPECT_THAT(roles, ElementsAre(Role::standby, Role::leader));
}

TEST_F(KubeLease, AfterLosingARaceItReadsAtOnceWhoWon) {
  find_none();
  loop.request().answer(409, status_json(409, "AlreadyExists", "already exists"));
  loop.request().answer(held_by("other"));
  EXPECT_THAT(roles, ElementsAre(Role::standby));
}

TEST_F(KubeLease, ReleasingEndsTheTermAtOnceAndCancelsARenewal) {
  take_lead();
  loop.advance(2s);
  loop.request().answer(held_by(instance_name()));
  const auto renewal = loop.request();
  lease.release([this] { released = true; });
  renewal.answer(held_by(instance_name(), 2));
  EXPECT_FALSE(lease.leads());
  EXPECT_FALSE(released);
  EXPECT_THAT(loop.request()->body.value(), HasSubstr(R"("holderIdentity":"")"));
  loop.request().answer(held_by("", 2));
  EXPECT_TRUE(released);
}

TEST_F(KubeLease, ReleasingWaitsASecondForItsAnswerAndEndsOnce) {
  take_lead();
  lease.release([this] { EXPECT_FALSE(std::exchange(released, true)); });
  const auto request = loop.request();
  loop.advance(1s - 1ms);
  EXPECT_FALSE(released);
  loop.advance(1ms);
  EXPECT_TRUE(released);
  request.answer(held_by("", 2));
  loop.advance(1min);
}

}  // namespace
}  // namespace trimtab::kube
