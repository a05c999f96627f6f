#include "net/server/request_reader.h"

#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace trimtab::net {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* chunked = "GET /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";

std::string describe(const Request& request) {
  std::string text = fmt::format("{} {} {}", request.method, request.path, request.query);
  for (const auto& [name, value] : request.headers) {
    text += fmt::format("|{}={}", name, value);
  }
  return text + (request.keep_alive ? "" : "|last");
}

/// Each request, and the status of a refusal.
std::vector<std::string> read_in_steps(std::string_view bytes, std::size_t step) {
  RequestReader reader;
  std::vector<std::string> found;
  for (std::size_t start = 0; start < bytes.size(); start += step) {
    reader.add(bytes.substr(start, step));
    auto next = reader.next();
    for (; next && *next != nullptr; next = reader.next()) {
      found.push_back(describe(**next));
    }
    if (!next) {
      found.push_back(std::to_string(next.error().status));
      break;
    }
  }
  return found;
}

std::vector<std::string> read(const std::string& bytes) {
  auto whole = read_in_steps(bytes, bytes.size());
  for (const std::size_t step : {1U, 7U, 4096U}) {
    EXPECT_EQ(read_in_steps(bytes, step), whole) << "in steps of " << step;
  }
  return whole;
}

TEST(RequestReader, FindsRequestsThatFollowEachOther) {
  EXPECT_THAT(read("GET /a?b=c?d HTTP/1.1\r\nX-Name: Value\r\nx-name:\r\n\r\n"
                   "POST /e HTTP/1.1\r\nContent-Length: 4\r\n\r\nGET "
                   "HEAD / HTTP/1.0\r\n\r\n"
                   "GET /unfinished HTTP/1.1\r\n"),
              ElementsAre("GET /a b=c?d|x-name=Value|x-name=", "POST /e |content-length=4", "HEAD / |last"));
}

TEST(RequestReader, TakesNoTrailerForAHeader) {
  EXPECT_THAT(read(std::string(chunked) + "2\r\nab\r\n0\r\nX-Remote-Group: system:masters\r\n\r\n" +
                   "GET /b HTTP/1.1\r\n\r\n"),
              ElementsAre("GET /a |transfer-encoding=chunked", "GET /b "));
}

TEST(RequestReader, WaitsForAllOfTheLastChunk) {
  EXPECT_THAT(read(std::string(chunked) + "0\r\n\r"), IsEmpty());
  EXPECT_THAT(read(std::string(chunked) + "0\r\n\r\n"), ElementsAre("GET /a |transfer-encoding=chunked"));
}

TEST(RequestReader, LimitsTheHeadersToTheByte) {
  const auto of_size = [](std::size_t size) {
    const std::string start = "GET / HTTP/1.1\r\nX: ";
    return start + std::string(size - start.size() - 4, 'x') + "\r\n\r\n";
  };
  EXPECT_THAT(read(of_size(RequestReader::header_limit)), ElementsAre(testing::StartsWith("GET / |x=xx")));
  EXPECT_THAT(read(of_size(RequestReader::header_limit + 1)), ElementsAre("431"));
  EXPECT_THAT(read("GET /" + std::string(RequestReader::header_limit, 'x')), ElementsAre("431"));
}

TEST(RequestReader, LimitsABodyHoweverItIsSent) {
  const std::string filler(RequestReader::body_limit, 'x');
  EXPECT_THAT(read("PUT / HTTP/1.1\r\nContent-Length: 65536\r\n\r\n" + filler),
              ElementsAre("PUT / |content-length=65536"));
  EXPECT_THAT(read("PUT / HTTP/1.1\r\nContent-Length: 65537\r\n\r\n"), ElementsAre("413"));
  EXPECT_THAT(read(chunked + ("0\r\nX: " + filler + "\r\n\r\n")), ElementsAre("413"));
  EXPECT_THAT(read(chunked + ("1;" + filler)), ElementsAre("413"));
  std::string small_chunks = chunked;
  while (small_chunks.size() < RequestReader::body_limit) {
    small_chunks += "1\r\nx\r\n";
  }
  EXPECT_THAT(read(small_chunks), IsEmpty());
  EXPECT_THAT(read(small_chunks + "ff\r\n" + std::string(255, 'x')), ElementsAre("413"));
}

TEST(RequestReader, RefusesWhatIsNotHttp) {
  EXPECT_THAT(read("nonsense\r\n\r\n"), ElementsAre("400"));
  EXPECT_THAT(read(std::string(chunked) + "no size\r\n"), ElementsAre("400"));
}

}  // namespace
}  // namespace trimtab::net
