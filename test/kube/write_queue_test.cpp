#include "kube/write/write_queue.h"

#include <vector>

#include <gmock/gmock.h>

namespace trimtab::kube {
namespace {

class WriteQueueTest : public testing::Test {
 protected:
  void add(int count, const std::string& name_space, bool is_retry = false) {
    for (int added = 0; added < count; ++added) {
      queue.add(next++, name_space, is_retry);
    }
  }
  std::vector<WriteQueue::Ticket> take_all() {
    std::vector<WriteQueue::Ticket> taken;
    while (const auto ticket = queue.take(now)) {
      taken.push_back(*ticket);
    }
    now += WriteQueue::patience;
    return taken;
  }

  WriteQueue queue;
  WriteQueue::Ticket next = 0;
  Instant now;
};

TEST_F(WriteQueueTest, ANamespaceWhoseWritesHangKeepsNoOtherWaiting) {
  add(1000, "hangs");
  std::size_t under_way = 0;
  for (int round = 0; round < 20; ++round) {
    under_way += take_all().size();
  }
  EXPECT_EQ(under_way, 64);
  add(1, "sound");
  EXPECT_THAT(take_all(), testing::ElementsAre(1000));
}

TEST_F(WriteQueueTest, NamespacesTakeTurns) {
  add(100, "a");
  add(2, "b");
  EXPECT_THAT(take_all(), testing::ElementsAre(0, 100, 1, 101, 2, 3, 4, 5));
}

TEST_F(WriteQueueTest, RetriesHaveAFewPlacesOfTheirOwn) {
  add(40, "a", true);
  EXPECT_THAT(take_all(), testing::SizeIs(8));
  add(1, "a");
  EXPECT_THAT(take_all(), testing::ElementsAre(40));
  queue.remove(0, "a");
  queue.remove(8, "a");
  EXPECT_THAT(take_all(), testing::ElementsAre(9));
}

}  // namespace
}  // namespace trimtab::kube
