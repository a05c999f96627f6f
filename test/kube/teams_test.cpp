#include <gmock/gmock.h>

#include "core/io/log.h"
#include "kube/autoscalers/status_writer.h"
#include "kube/freeze/freeze_reader.h"
#include "test/support/simulated_cluster.h"

namespace trimtab::kube {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

class StatusWrites : public testing::Test, protected test::SimulatedCluster {
 protected:
  void serve(Duration span) {
    for (Duration time{}; time < span; time += 10ms) {
      loop.advance(10ms);
      for (const test::SimulatedRequest& request : loop.requests()) {
        request.answer("{}");
      }
    }
  }

  std::vector<std::string> written;
  StatusWriter writer{loop,
                      client,
                      {[](const TargetId& /*id*/) { return StatusWriter::Update(); },
                       [this](const TargetId& id, auto&&...) { written.push_back(id.path()); }}};
};

TEST_F(StatusWrites, AreTwentyASecondAndNamespacesTakeTurns) {
  for (int index = 0; index < 100; ++index) {
    writer.ask_for({"busy", std::to_string(index)});
    writer.ask_for({"quiet", "web"});
  }
  serve(990ms);
  ASSERT_THAT(written, SizeIs(20));
  EXPECT_THAT(std::span(written).first(3), ElementsAre("busy/0", "quiet/web", "busy/1"));
  serve(10s);
  EXPECT_THAT(written, SizeIs(101));
}

class Freezes : public testing::Test, protected test::SimulatedCluster {
 protected:
  Freezes() { log::configure({log::Level::error}); }
  ~Freezes() override { log::configure({}); }

  void answer(int status, const std::string& body = "{}") {
    loop.request("leases/trimtab-freeze").answer(status, body);
    loop.advance(FreezeReader::period);
  }

  std::vector<std::size_t> told;
  FreezeReader reader{
      loop, client, {"trimtab"}, [this](const rules::Freezes& all) { told.push_back(all.ends.size()); }};
};

TEST_F(Freezes, StandWhileTheLeaseCannotBeRead) {
  answer(
      200,
      R"({"kind":"Lease","metadata":{"annotations":{"trimtab/frozen-until":"2026-01-03T00:00:00Z","frozen-until.trimtab/shop":"never"}}})");
  answer(500);
  answer(403);
  answer(200, "<html>");
  EXPECT_THAT(told, ElementsAre(1));
  answer(404);
  EXPECT_THAT(told, ElementsAre(1, 0));
}

TEST_F(Freezes, AreAskedForOnlyOnceWithoutTheRight) {
  answer(403);
  loop.advance(1h);
  EXPECT_TRUE(reader.settled());
  EXPECT_THAT(loop.sent(), SizeIs(1));
  EXPECT_THAT(loop.requests(), IsEmpty());
}

}  // namespace
}  // namespace trimtab::kube
