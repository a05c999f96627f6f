#include "query/write_queue.h"

#include <map>

#include <gmock/gmock.h>

#include "core/io/log.h"
#include "test/support/simulated_loop.h"

namespace trimtab::query {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

class Queue : public testing::Test {
 protected:
  Queue() { log::configure({log::Level::error}); }
  ~Queue() override { log::configure({}); }

  /// Each letter is a batch of ten samples.
  void push(std::string_view letters) {
    std::vector<WriteBatch> round;
    for (const char letter : letters) {
      round.push_back({std::string(1, letter), 10});
    }
    queue.push(std::move(round));
  }

  std::string under_way() const {
    std::string letters;
    for (const test::SimulatedRequest& request : loop.requests()) {
      letters += *request->body;
    }
    return letters;
  }

  void answer_first(int status, Duration retry_after = {}) {
    loop.requests().at(0).answer(status, "", retry_after);
  }

  test::SimulatedLoop loop;
  std::map<Delivery, std::size_t> counts;
  WriteQueue queue{loop,
                   {.url = "http://receiver", .queue_size = 6},
                   "test",
                   [this](Delivery delivery, std::size_t samples) { counts[delivery] += samples; }};
};

TEST_F(Queue, ARoundGoesFourAtATimeAndTheNextWaitsForAllOfIt) {
  push("abcde");
  push("z");
  EXPECT_EQ(under_way(), "abcd");
  EXPECT_THAT(loop.requests()[0]->headers,
              ElementsAre("Content-Type: application/x-protobuf", "Content-Encoding: snappy",
                          "X-Prometheus-Remote-Write-Version: 0.1.0"));
  for (int batch = 0; batch < 4; ++batch) {
    loop.requests().back().answer(204, "");
  }
  EXPECT_EQ(under_way(), "a");
  answer_first(200);
  EXPECT_EQ(under_way(), "z");
  EXPECT_EQ(counts[Delivery::sent], 50);
  EXPECT_EQ(queue.samples(), 10);
}

TEST_F(Queue, RetriesServerErrorsThrottlingAndSilenceBeforeAnythingLater) {
  push("a");
  push("b");
  answer_first(500);
  EXPECT_EQ(under_way(), "");
  loop.advance(400ms);
  answer_first(429, 20s);
  loop.advance(20s - 1ms);
  EXPECT_EQ(under_way(), "");
  loop.advance(1ms + 30s + 10s);
  EXPECT_EQ(under_way(), "a");
  answer_first(204);
  EXPECT_EQ(under_way(), "b");
  EXPECT_EQ(counts, (decltype(counts){{Delivery::sent, 10}, {Delivery::retried, 30}}));
}

TEST_F(Queue, AnyOtherRefusalIsFinal) {
  for (const int status : {301, 400, 401, 403, 404, 413}) {
    push("a");
    answer_first(status);
    loop.advance(1min);
    EXPECT_THAT(loop.requests(), IsEmpty()) << status;
  }
  EXPECT_EQ(counts, (decltype(counts){{Delivery::refused, 60}}));
}

TEST_F(Queue, TheOldestAreDroppedButNeverTheLatestRound) {
  const auto refuse_for_now = [this] {
    while (!loop.requests().empty()) {
      answer_first(503);
    }
  };
  push("abc");
  refuse_for_now();
  push("def");
  push("gh");
  loop.advance(10s);
  EXPECT_EQ(under_way(), "c");
  EXPECT_EQ(counts[Delivery::dropped], 20);
  refuse_for_now();
  push("stuvwxyz");
  loop.advance(10s);
  EXPECT_EQ(under_way(), "stuv");
  EXPECT_EQ(counts[Delivery::dropped], 80);
  EXPECT_EQ(queue.samples(), 80);
}

TEST_F(Queue, AReceiverThatIsSlowerThanTheCyclesStillGetsSamples) {
  push("abc");
  push("def");
  push("stuvwxyz");
  EXPECT_EQ(under_way(), "abc");
  EXPECT_EQ(counts[Delivery::dropped], 30);
  for (int batch = 0; batch < 3; ++batch) {
    answer_first(204);
  }
  EXPECT_EQ(counts[Delivery::sent], 30);
  EXPECT_EQ(under_way(), "stuv");
}

TEST_F(Queue, WhatWaitsIsSentAtOnceWithNewSettings) {
  push("a");
  answer_first(503, 1min);
  queue.configure({.url = "http://receiver", .access = {.headers = {"X-Scope-OrgID: shop"}}});
  EXPECT_EQ(loop.request()->headers.back(), "X-Scope-OrgID: shop");
}

}  // namespace
}  // namespace trimtab::query
