#include "net/client/reply_reader.h"

#include <gmock/gmock.h>

namespace trimtab::net {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

struct Outcome {
  TransferResult result;
  bool is_usable;
};

/// The connection ends after the bytes.
Outcome read_reply(std::string_view bytes, std::size_t step, const ClientRequest& request = {}) {
  std::size_t total = 0;
  ReplyBody body(request, total);
  ReplyReader reader(body);
  std::optional<TransferResult> result;
  for (std::size_t start = 0; !result && start < bytes.size(); start += step) {
    result = reader.add(bytes.substr(start, step));
  }
  return {result ? *result : reader.end(), reader.leaves_connection_usable()};
}

constexpr std::string_view chunked_reply =
    "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 429 Slow\r\ncontent-type: text/plain\r\nRetry-After: 7\r\n"
    "Date: Thu, 01 Jan 1970 00:01:00 GMT\r\nTransfer-Encoding: chunked\r\n\r\n"
    "2\r\nab\r\n1\r\nc\r\n0\r\nRetry-After: 9\r\n\r\n";

TEST(ReplyReader, ReadsAReplyHoweverItArrives) {
  for (std::size_t step = 1; step <= chunked_reply.size(); ++step) {
    const auto [reply, is_usable] = read_reply(chunked_reply, step);
    ASSERT_TRUE(reply && is_usable) << step;
    EXPECT_EQ(std::tie(reply->status, reply->content_type, reply->body, reply->retry_after, reply->date),
              std::tuple(429, "text/plain", "abc", 7s, WallTime(1min)));
  }
}

TEST(ReplyReader, EveryCutIsAFailure) {
  for (const std::string_view whole : {chunked_reply, {"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n12"}}) {
    for (std::size_t length = 0; length < whole.size(); ++length) {
      const auto [reply, is_usable] = read_reply(whole.substr(0, length), 1000);
      EXPECT_FALSE(reply || is_usable) << whole.substr(0, length);
    }
  }
}

TEST(ReplyReader, ACutIsAFailureEvenIfTheServerWouldHaveClosedAnyway) {
  EXPECT_FALSE(
      read_reply("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 3\r\n\r\n12", 1000).result);
}

TEST(ReplyReader, AConnectionIsUsedAgainOnlyIfNothingIsLeftOnIt) {
  for (const std::string_view bytes :
       {"HTTP/1.1 200 OK\r\n\r\n12", "HTTP/1.0 200 OK\r\nContent-Length: 2\r\n\r\n12",
        "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n123",
        "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\n12"}) {
    const auto [reply, is_usable] = read_reply(bytes, 1000);
    EXPECT_EQ(reply.value().body, "12") << bytes;
    EXPECT_FALSE(is_usable) << bytes;
  }
}

TEST(ReplyReader, RefusesEndlessFraming) {
  for (const std::string start :
       {"HTTP/1.1 200 OK\r\nA: ", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1;"}) {
    const auto reply = read_reply(start + std::string(2 * ReplyReader::head_limit, 'a'), 16384).result;
    EXPECT_THAT(reply.error().message, HasSubstr("header limit exceeded"));
  }
}

TEST(ReplyReader, WhatIsReadEarlyCountsTowardsTheLimit) {
  const ClientRequest request{.read_early = [](std::string& body) {
    body.clear();
    return true;
  }};
  const auto read_body = [&](std::size_t size) {
    return read_reply("HTTP/1.1 200 OK\r\n\r\n" + std::string(size, 'a'), 16384, request).result;
  };
  const ClientResponse at_the_limit = read_body(mebibyte).value();
  EXPECT_TRUE(at_the_limit.was_read_early);
  EXPECT_LT(at_the_limit.body.size(), 16384);
  EXPECT_EQ(read_body(mebibyte + 1).error().message, "the reply is larger than 1 MiB");
}

}  // namespace
}  // namespace trimtab::net
