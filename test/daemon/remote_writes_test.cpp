#include <gmock/gmock.h>

#include "core/text.h"
#include "test/daemon/cycles.h"
#include "test/support/written_samples.h"

namespace trimtab::daemon {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

class Writing : public Cycles {
 protected:
  static std::string receiver(std::string_view keys = "") {
    return fmt::format("[[remote_write]]\nurl = 'http://receiver/write'\n{}\n", keys);
  }

  /// Takes all that is sent, and gives the desired counts, with their times from the simulation's start.
  std::vector<std::string> received() {
    std::vector<std::string> counts;
    while (!loop.requests("receiver/write").empty()) {
      const test::SimulatedRequest request = loop.requests("receiver/write").front();
      for (const std::string& sample : test::written_samples(*request->body)) {
        if (sample.starts_with("__name__=trimtab_desired_replicas")) {
          const auto words = split(sample, ' ');
          counts.push_back(
              fmt::format("{} at {}", words.at(1), std::stoll(std::string(words.at(2).substr(1))) - zero));
        }
      }
      request.answer(204, "");
    }
    return counts;
  }

  Duration::rep zero = loop.wall_now().time_since_epoch().count();
};

TEST_F(Writing, TheFirstCycleIsNotDatedBeforeTheStartAndAReloadSendsNoCycleTwice) {
  loop.advance(7s);
  configure(target("web") + receiver());
  answer("");
  configure(target("web", "min = 2") + receiver());
  answer("");
  loop.advance(8s);
  answer("");
  EXPECT_THAT(received(), ElementsAre("4 at 7000", "4 at 15000"));
}

TEST_F(Writing, AQueueOutlastsAChangeOfSettingsAndARemovedReceiverHearsOfTheEnd) {
  configure(target("web") + receiver());
  answer("");
  loop.advance(1s);
  configure(target("web") + receiver("headers.X-Scope-OrgID = 'shop'"));
  loop.advance(1s);
  configure(target("web"));
  EXPECT_THAT(received(), ElementsAre("4 at 0", "stale at 2000"));
  loop.advance(13s);
  answer("");
  EXPECT_THAT(received(), IsEmpty());
}

TEST_F(Writing, AStopWaitsForTheReceiverButNotForLong) {
  configure(target("web") + receiver());
  answer("");
  bool has_stopped = false;
  cycles.stop([&] { has_stopped = true; });
  loop.advance(2s - 1ms);
  EXPECT_FALSE(has_stopped);
  loop.advance(1ms);
  EXPECT_TRUE(has_stopped);
}

}  // namespace
}  // namespace trimtab::daemon
