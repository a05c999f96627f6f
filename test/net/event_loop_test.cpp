#include "net/event_loop.h"

#include <gtest/gtest.h>

namespace trimtab::net {
namespace {

TEST(EventLoop, RunsAgainAfterItWasStopped) {
  EventLoop loop;
  Timer timer(loop);
  int fired = 0;
  for (int round = 1; round <= 3; ++round) {
    timer.start(Duration::zero(), [&] {
      ++fired;
      loop.stop();
    });
    loop.run();
    EXPECT_EQ(fired, round);
  }
}

}  // namespace
}  // namespace trimtab::net
