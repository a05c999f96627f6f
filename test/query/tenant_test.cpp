#include <gmock/gmock.h>

#include "query/request.h"
#include "query/send_queue.h"

namespace trimtab::query {
namespace {

using testing::ElementsAre;

std::vector<std::size_t> take_all(SendQueue& queue, std::size_t limit) {
  std::vector<std::size_t> taken;
  while (const auto request = queue.take(limit)) {
    taken.push_back(*request);
  }
  return taken;
}

TEST(Tenants, EachHasAShareOfTheQueriesUnderWayAndKeepsItsOrder) {
  SendQueue queue;
  for (std::size_t request = 0; request < 40; ++request) {
    queue.add({.request = request, .tenant = "greedy"});
  }
  queue.add({.request = 40, .tenant = "modest"});
  queue.add({.request = 41});
  EXPECT_THAT(take_all(queue, 8), ElementsAre(0, 1, 40, 41));
  for (std::size_t next = 2; next < 40; ++next) {
    queue.ended(next - 2);
    EXPECT_THAT(take_all(queue, 8), ElementsAre(next));
  }
}

TEST(Tenants, HaveSmallRepliesAndTheirOwnNameInPlaceOfTheSources) {
  Prometheus source;
  source.parameters = {{"namespace", "all"}};
  source.tenant_parameter = "namespace";
  const Question teams = instant_question(source, {"", "up", "shop"}, {});
  EXPECT_EQ(teams.path, "/api/v1/query?namespace=shop");
  EXPECT_EQ(teams.size_limit, mebibyte);
  EXPECT_EQ(instant_question(source, {"", "up"}, {}).path, "/api/v1/query?namespace=all");
}

}  // namespace
}  // namespace trimtab::query
