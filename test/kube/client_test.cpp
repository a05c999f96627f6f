#include <gmock/gmock.h>

#include "test/support/simulated_cluster.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class KubeClient : public testing::Test, protected test::SimulatedCluster {
 protected:
  void send() {
    call = client.send({.path = "/version"}, [this](const ApiReply& reply) {
      heard.push_back(reply ? *reply : reply.error().message);
    });
  }

  void refuse() const { loop.request().answer(401, test::status_json(401, "Unauthorized", "Unauthorized")); }
  const std::vector<std::string>& headers() const { return loop.request()->headers; }

  Client::Call call;
  std::vector<std::string> heard;
};

TEST_F(KubeClient, TimesOutAfterFiveSeconds) {
  send();
  const auto request = loop.request();
  loop.advance(5s - 1ms);
  EXPECT_THAT(heard, IsEmpty());
  loop.advance(1ms);
  request.answer("{}");
  EXPECT_THAT(heard, ElementsAre("no complete response within 5s"));
}

TEST_F(KubeClient, ReadsItsTokenAgainEveryHalfMinute) {
  send();
  set_token("second");
  loop.advance(30s - 1ms);
  send();
  EXPECT_THAT(headers(), Contains("Authorization: Bearer first"));
  loop.advance(1ms);
  send();
  EXPECT_THAT(headers(), Contains("Authorization: Bearer second"));
}

TEST_F(KubeClient, TriesOnceMoreAfterA401WithAFreshTokenAndTheTimeThatIsLeft) {
  send();
  set_token("second");
  loop.advance(2s);
  refuse();
  EXPECT_THAT(headers(), Contains("Authorization: Bearer second"));
  EXPECT_EQ(loop.request()->timeout, 3s);
  refuse();
  EXPECT_THAT(heard, ElementsAre("HTTP 401: Unauthorized"));
  EXPECT_THAT(loop.requests(), IsEmpty());
}

TEST_F(KubeClient, KeepsItsTokenWhileTheKubeconfigIsBrokenEvenAfterA401) {
  send();
  folder.write("kubeconfig", "");
  refuse();
  EXPECT_THAT(headers(), Contains("Authorization: Bearer first"));
}

TEST_F(KubeClient, WithoutCredentialsItFailsLaterAndLooksAgainAfterASecond) {
  folder.write("kubeconfig", "");
  send();
  EXPECT_THAT(heard, IsEmpty());
  set_token("second");
  loop.advance(1s - 1ms);
  EXPECT_THAT(heard, ElementsAre(HasSubstr("there is no `current-context`")));
  send();
  EXPECT_THAT(loop.requests(), IsEmpty());
  call.reset();
  loop.advance(1ms);
  send();
  EXPECT_THAT(headers(), Contains("Authorization: Bearer second"));
  EXPECT_EQ(heard.size(), 1);
}

}  // namespace
}  // namespace trimtab::kube
