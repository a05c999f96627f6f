#include "exporter/snapshot_store.h"

#include <gmock/gmock.h>

namespace trimtab::exporter {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

rules::Snapshot::Entry decided(const std::string& name, Duration time) {
  return std::make_shared<rules::Decision>(TargetId{"shop", name}, nullptr, Moment() + time);
}

std::vector<Duration> times_in(const rules::Snapshot& snapshot) {
  std::vector<Duration> times;
  times.reserve(snapshot.decisions.size());
  for (const auto& decision : snapshot.decisions) {
    times.push_back(decision->time.steady.time_since_epoch());
  }
  return times;
}

class RenewedSnapshot : public testing::Test {
 protected:
  RenewedSnapshot() {
    store.publish(std::make_shared<rules::Snapshot>(
        rules::Snapshot{{decided("a", 1s), decided("c", 1s), decided("d", 1s), decided("f", 1s)}}));
  }

  SnapshotStore store;
};

TEST_F(RenewedSnapshot, LetsGoOfTheOldDecisionsAndAddsNoTarget) {
  const std::weak_ptr<const rules::Decision> old = store.snapshot()->decisions[1];
  store.renew(std::vector{decided("b", 2s), decided("c", 2s), decided("f", 3s), decided("g", 2s)});
  EXPECT_THAT(times_in(*store.snapshot()), ElementsAre(1s, 2s, 1s, 3s));
  EXPECT_TRUE(old.expired());
}

TEST_F(RenewedSnapshot, StaysAsItWasForAReaderThatHoldsIt) {
  const auto held = store.snapshot();
  store.renew(std::vector{decided("a", 2s)});
  EXPECT_THAT(times_in(*held), ElementsAre(1s, 1s, 1s, 1s));
  EXPECT_THAT(times_in(*store.snapshot()), ElementsAre(2s, 1s, 1s, 1s));
}

TEST_F(RenewedSnapshot, IsNotTakenForTheOneThatAReaderHasCached) {
  const std::weak_ptr<const rules::Snapshot> cached = store.snapshot();
  store.renew(std::vector{decided("a", 2s)});
  EXPECT_TRUE(cached.expired());
}

}  // namespace
}  // namespace trimtab::exporter
