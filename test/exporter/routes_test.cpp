#include "exporter/web/routes.h"

#include <gtest/gtest.h>

#include "test/support/scenario.h"

namespace trimtab::exporter {
namespace {

using namespace std::chrono_literals;

TEST(Routes, AStoppedLoopCanBeToldFromASteadyOne) {
  test::Scenario scenario(test::web_target());
  scenario.set("current", 2).set("load", 200).cycle();
  const Instant decided = scenario.now().steady;
  SnapshotStore snapshots;
  const ProcessMetrics metrics({});
  const auto status = [&](std::string_view path, Duration later) {
    return route({.method = "GET", .path = path}, snapshots, metrics, decided + later).status;
  };
  constexpr std::string_view desired = "/api/v1/targets/default/web/desired";
  EXPECT_EQ(status("/readyz", 0s), 503);
  EXPECT_EQ(status(desired, 0s), 503);

  snapshots.publish(scenario.snapshot());
  snapshots.expect_cycle(decided, 15s);
  snapshots.mark_ready();
  for (const std::string_view path : {std::string_view("/healthz"), desired}) {
    EXPECT_EQ(status(path, 50s), 200) << path;
    EXPECT_EQ(status(path, 51s), 503) << path;
  }
  EXPECT_EQ(status("/readyz", 1h), 200);
  EXPECT_EQ(status("/metrics", 1h), 200);
  for (const char* path :
       {"/other", "/api/v1/targetsx", "/api/v1/targets/default", "/api/v1/targets/default/web/x",
        "/api/v1/targets/other/web", "/api/v1/targets/%ff/%"}) {
    EXPECT_EQ(status(path, 0s), 404) << path;
  }
}

}  // namespace
}  // namespace trimtab::exporter
